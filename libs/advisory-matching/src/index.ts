export { type Advisory, type AdvisoryRecord, type AffectedPackage, readAdvisoryRecord } from './advisory';
export {
  ECOSYSTEM_NAMES,
  ecosystemOfName,
  exportedEcosystems,
  isDistribution,
  releaseKeyOf,
} from './ecosystems';
export { type AdvisorySource, type ComponentMatch, Matcher } from './matcher';
export { findingsOfList } from './list-findings';
export { packageQueryOf, UNCHECKED_REASONS, type UncheckedReason } from './package-query';
export { versionFilterOf } from './version-filter';
export { claimOfRecord, claimOfText, type ProductClaim } from './products';
