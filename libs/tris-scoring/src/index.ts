export { attackerScore } from './attacker-score';
export { BAND_MINIMUMS, BANDS, bandOf, DEFAULT_SLA_HOURS, parseBand, reaches } from './bands';
export { CONTEXT_FIELDS, type ContextField, parseContext, type ParsedContext } from './context';
export { explain } from './explain';
export { percent } from './wording';
export { headline } from './headline';
export { score, TRIS_VERSION } from './score';
export type * from './types';
export { measuredLayers } from './measured-layers';
export { backtest } from './backtest/backtest';
export { compareRankings } from './backtest/compare';
export { headlineRankings, recordRankings } from './backtest/rankings';
export type * from './backtest/types';
export {
  policiesFor,
  SLA_POLICIES,
  SLA_POLICY_IDS,
  type SlaChoice,
  type SlaPolicyId,
  type SlaSubject,
  type SlaTerm,
} from './sla/policies';
