export { LookupModule } from './lookup.module';
export { Coverage, Cve, toCve } from './cve.dto';
