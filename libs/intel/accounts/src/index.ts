export { type Account, Accounts } from './account/accounts';
export { AccountsModule } from './accounts.module';
export { makeLicenceKeys, signLicence } from './licences/licence-format';
export { Licences } from './licences/licences';
