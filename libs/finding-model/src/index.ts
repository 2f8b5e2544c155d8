export { type Asset, type AssetKind, type AssetSettings, newAsset } from './assets/asset';
export { type AssetClue, AssetDirectory, matchKeysOf } from './assets/asset-directory';
export { assess, type Assessment, type Intel, isInformational, type Rated } from './findings/assessment';
export { deadlineOf } from './findings/deadline';
export { currentObservationIds, type FindingDetails, SEVERITIES } from './findings/details';
export {
  type Circumstances,
  type Finding,
  type FindingDraft,
  FINDING_STATES,
  type FindingState,
  settle,
} from './findings/finding';
export { type FindingView, highestFirst, type RankKey, rankKeyOf, viewOf } from './findings/finding-view';
export { type History, lastPeriod } from './findings/history';
export {
  type AssetFile,
  extendHistory,
  type ReconciledFinding,
  type Reconciliation,
  replayHistory,
} from './findings/reconcile';
export { nameAssets, type PlacedScan, placeReport, type ReportOptions } from './reports/place-report';
export {
  type CoveredAsset,
  type PreparedReport,
  prepareReport,
  type ReportHeader,
} from './reports/prepare-report';
export type { AssetEvent, Retirement, Scan } from './reports/scan';
export type { DescribedFlaw, Flaw, Observation, Sighting } from './reports/sighting';
