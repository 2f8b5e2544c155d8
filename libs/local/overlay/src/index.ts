export type { ExploitedMark } from './exploited-marks';
export { OverlaidCatalog, USER_TABLES } from './overlaid-catalog';
export { EXPLOITED_SOURCES } from './private-reports';
