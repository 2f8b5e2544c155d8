export { rank, type Ranking } from './rank';
export { type RankInput, readRankInput } from './rank-input';
export { catalogIntel } from './rank-intel';
export type { RankedFinding } from './ranked-finding';
