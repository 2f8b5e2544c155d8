export { AdminModule } from './admin.module';
export { isLoopback, refuseForeignRequests } from './local-mode';
