export { FindingsModule } from './findings.module';
export { auditOfHandling } from './decisions/handling-audit';
