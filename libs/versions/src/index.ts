export { compareVersions, sortKeyOf } from './compare';
export { schemeOf } from './ecosystems';
export { fixesAbove } from './fixes-above';
export { VERSION_SCHEMES, type VersionScheme } from './schemes/registry';
export { versionFixingAll } from './version-fixing-all';
