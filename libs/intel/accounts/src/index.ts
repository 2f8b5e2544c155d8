export { USER_TABLES } from './entities';
export { AccountsModule } from './accounts.module';
export { makeLicenceKeys, signLicence } from './licences/licence-format';
export { Licences } from './licences/licences';
