export { runServers, serveAlone, type StartedServer, type StartServer } from './run-servers';
export { withPlatform, withReader } from './with-platform';
export { runMain } from './run-main';
