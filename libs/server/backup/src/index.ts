export { backUp } from './back-up';
export { restore, type RestoreOptions } from './restore';
