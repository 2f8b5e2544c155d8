export { fileIntel, writeIntelFile } from './file-intel';
export type { Gate } from './gate';
export { type IgnoreEntry, readIgnoreFile } from './ignore-file';
export type { NoScan } from './no-scan';
export { rank, type Ranking } from './rank';
export { listsPackages, type RankInput, readRankInput } from './rank-input';
export { catalogIntel, NO_INTEL, type RankIntel } from './rank-intel';
export type { RankedFinding } from './listed-finding';
export { postTo, type RemoteServer, ServerRefusal } from './server-client';
export type { RankedFix } from './ranked-fixes';
export {
  type AdvisoriesAnswer,
  answerAboutCves,
  type AssetsAnswer,
  type CvesAnswer,
  type FindingsAnswer,
  answerAboutPackages,
  type PackagesAnswer,
  MOST_ASSETS_PER_CALL,
  MOST_CVES_PER_CALL,
  serverIntel,
} from './server-intel';
