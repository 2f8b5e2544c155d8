export { attackerScore } from './attacker-score';
export { BAND_MINIMUMS, BANDS, bandOf, DEFAULT_SLA_HOURS, parseBand, reaches } from './bands';
export { CONTEXT_FIELDS, type ContextField, parseContext, type ParsedContext } from './context';
export { explain } from './explain';
export { percent } from './wording';
export { headline } from './headline';
export { score, TRIS_VERSION } from './score';
export { scoreInputsOf } from './score-inputs';
export type * from './types';
export { measuredLayers } from './measured-layers';
export { backtest } from './backtest/backtest';
export { compareRankings } from './backtest/compare';
export { headlineRankings, recordRankings } from './backtest/rankings';
export type * from './backtest/types';
export { durationOf, isByBand, SLA_RATINGS } from './sla/custom';
export {
  choicesFor,
  policiesFor,
  SLA_POLICIES,
  SLA_POLICY_IDS,
  type SlaChoice,
  type SlaPolicyId,
} from './sla/policies';
export type { BandHours, CustomHours, RatingHours, SlaSubject, SlaTerm } from './sla/types';
