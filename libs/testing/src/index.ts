export { hasSharedData, sharedPath, WORKSPACE_ROOT } from './shared-data';
