export { type Answer, ApiClient } from './api-client';
export { eventually } from './eventually';
export * from './feeds';
export { type Running, runTrisage, type Servers, serveTrisage, spawnTrisage } from './run-trisage';
export { type NessusHostValues, type NessusItemValues, nessusReport, trivyReport } from './report-builders';
export { hasSharedData, sharedPath } from './shared-data';
export { ON_POSTGRES, type TestDatabase, testDatabase } from './test-database';
export { examplePath, WORKSPACE_ROOT } from './workspace';
