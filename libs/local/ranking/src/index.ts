export { fileIntel, writeIntelFile } from './file-intel';
export type { Gate } from './gate';
export type { NoScan } from './no-scan';
export { rank, type Ranking } from './rank';
export { listsPackages, type RankInput, readRankInput } from './rank-input';
export { catalogIntel, NO_INTEL, type RankIntel } from './rank-intel';
export type { RankedFinding } from './listed-finding';
export type { RankedFix } from './ranked-fixes';
export {
  type AdvisoriesAnswer,
  answerAboutCves,
  type AssetsAnswer,
  type CvesAnswer,
  answerAboutPackages,
  type PackagesAnswer,
  MOST_ASSETS_PER_CALL,
  MOST_CVES_PER_CALL,
  serverIntel,
} from './server-intel';
