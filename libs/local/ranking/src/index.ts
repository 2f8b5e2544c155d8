export { rank, type Ranking } from './rank';
export { type RankInput, readRankInput } from './rank-input';
export { catalogIntel, NO_INTEL, type RankIntel } from './rank-intel';
export type { RankedFinding } from './ranked-finding';
