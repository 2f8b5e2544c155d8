export { attackerScore } from './attacker-score';
export { BANDS, bandOf, DEFAULT_SLA_HOURS, parseBand, reaches } from './bands';
export { CONTEXT_FIELDS, type ContextField, parseContext, type ParsedContext } from './context';
export { explain } from './explain';
export { headline } from './headline';
export { score, TRIS_VERSION } from './score';
export type * from './types';
export { measuredLayers } from './measured-layers';
