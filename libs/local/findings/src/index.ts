export { FindingsModule } from './findings.module';
export { withFileImporter } from './imports/import-files';
