export {
  type Justification,
  JUSTIFICATIONS,
  type ManualFields,
  manualFinding,
  SEVERITIES,
} from '@trisage/scanner-parsers';
export {
  type Asset,
  ASSET_KINDS,
  type AssetKind,
  newAsset,
  checkNamesAdded,
  settingsOf,
} from './assets/asset';
export { type AssetRef, AssetDirectory, matchKeysOf } from './assets/asset-directory';
export { assetRefOfEntry, withEntry } from './assets/inventory-entry';
export * from './assets/inventory';
export * from './assets/inventory-change';
export { mergedAsset, tagPreMergeScans, joinScans } from './assets/merge-assets';
export { type OwnerRule, parseCidr, withOwnerRules } from './assets/owner-rules';
export { type UnmatchedStatement, VexEvaluator } from './decisions/apply-vex';
export {
  type Decision,
  DECISION_SOURCES,
  DEFAULT_ACCEPTANCE_DAYS,
  type RuleException,
  isSameRule,
  rulesOf,
  usualExpiryOf,
} from './decisions/decision';
export { type OpenVexStatement, vexStatementsOf } from './decisions/export-vex';
export { readVex, type VexStatement } from './decisions/vex-document';
export {
  assess,
  type Assessment,
  type Intel,
  isInformational,
  type Rated,
  severityOfCve,
} from './findings/assessment';
export { type Change, changesBetween, LOGGED_CHANGES, stillHolds } from './findings/changes';
export { clocksWithout } from './findings/deadline';
export * from './findings/details';
export {
  type EvaluationContext,
  type Finding,
  FINDING_STATES,
  type FindingDraft,
  type FindingState,
  isClosed,
  type Breach,
} from './findings/finding';
export * from './findings/finding-view';
export { heldObservationIds, identityOf, isOfLine, lastPeriod, mappingIdsOf } from './findings/history';
export { timeOfEntry } from './findings/manual';
export * from './findings/reconcile';
export { fromStoredHistory, type StoredHistory, toStoredHistory } from './findings/stored-history';
export { cvesWantingFix, type KnownFix, knownFixOf } from './fixes/catalog-fix';
export { findingFixOf, FIX_SOURCES, type FixSource } from './fixes/finding-fix';
export type { FixPart } from './fixes/fix-parts';
export {
  fixableOf,
  type FixPlan,
  planFixes,
  type PlannedFix,
  rankFixes,
  remedyKeysOf,
} from './fixes/fix-plan';
export { type FixView, fixViewOf } from './fixes/fix-view';
export { assetRiskScore, POINTS_TO_DOUBLE, riskOf } from './fixes/risk';
export { isExemptFromHold, isMassClosure } from './reports/held-closures';
export { nameAssets, type AssetScan, matchReportToAssets, type ReportOptions } from './reports/match-assets';
export {
  assertNamed,
  type CoveredAsset,
  digestOf,
  ReportFlaws,
  sightingOf,
  type PreparedReport,
  prepareReport,
  type ReportHeader,
} from './reports/prepare-report';
export { type AssetEvent, inTimeOrder, type ManualEntry, type Scan, type ScannerId } from './reports/scan';
export type { DescribedFlaw, Flaw, Observation, Sighting } from './reports/sighting';
export { decisionsFor, type KnownAsset, knownDecisionOf } from './decisions/known-decisions';
export { type AdvisoryLookup, resolvedFlaws, withAdvisoryCves } from './findings/advisory-cves';
export { isBreached, isOverdue } from './findings/breaches';
export * from './findings/over-time';
export { hasPatch } from './fixes/patch';
export { deadlineOfCve, needsSsvc } from './findings/policy-deadline';
export { type Override, type OverrideView, withBand } from './findings/override';
export { type KeepOpenReason, KEEP_OPEN_REASONS } from './closing/keep-open-reasons';
export { type AssetLine, lineNameOf, type LineScan, linesAfter, lineScansOf } from './closing/line-scans';
export { evaluateFinding } from './findings/evaluate-finding';
export type { Fixable } from './fixes/fix-requirement';
export { compareRescan, type RescanComparison, rescanKeyOf } from './findings/rescan';
export { type ComponentList, type DigestedMatch, ListMatcher } from './components/list-matcher';
export type { CurrentList } from './components/list-refs';
export { type MatchOptions, type NewList, ReportMatcher } from './components/report-matcher';
export { wantedEcosystems } from './components/wanted-ecosystems';
export { type KnownFinding, knownFindingOf, namesOf, recognise } from './findings/known-findings';
export { isPullRequest, lineOfTag } from './closing/lines';
export { ruleOfTitle } from './findings/finding-index';
