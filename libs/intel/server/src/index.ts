export { intelServer } from './intel-server';
