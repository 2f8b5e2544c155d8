export { localServer } from './local-server';
