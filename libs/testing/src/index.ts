export { type Answer, ApiClient } from './api-client';
export { eventually } from './eventually';
export * from './feeds';
export { type Running, runTrisage, type Servers, serveTrisage, spawnTrisage } from './run-trisage';
export { grypeReport, nessusReport, trivyReport, vexDocument } from './report-builders';
export { daysAgo, LocalAppDriver } from './local-app-driver';
export { hasSharedData, sharedPath } from './shared-data';
export { ON_POSTGRES, type TestDatabase, testDatabase } from './test-database';
export { examplePath, WORKSPACE_ROOT } from './workspace';
