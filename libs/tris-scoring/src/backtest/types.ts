import type { Day, ExploitMaturity } from '@trisage/cve-model';
import type { ExploitedReport } from '../types';

export interface EpssDay {
  day: Day;
  modelVersion: string | null;
  scores: ReadonlyMap<string, number>;
}

export interface DatedExploit {
  maturity: ExploitMaturity;
  source: string;
  publishedOn: Day;
}

export interface RatedRecord {
  publishedOn: Day;
  cvss: number;
}

/** What a back-test draws on, by CVE id. All but the two EPSS days may run past the day that is tested. */
export interface History {
  epss: EpssDay;
  earlierEpss: EpssDay | null;
  kev: { day: Day; addedOn: ReadonlyMap<string, Day> };
  exploits: ReadonlyMap<string, readonly DatedExploit[]>;
  records: ReadonlyMap<string, RatedRecord>;
  /** From lists of exploited CVEs besides CISA's, earliest first. */
  exploitedReports?: ReadonlyMap<string, readonly ExploitedReport[]>;
}

export type RankingName = 'tris' | 'epss' | 'newest' | 'cvss';

/** Each CVE's value under each ranking, in the order of `cveIds`. Higher goes first. */
export interface Rankings {
  cveIds: string[];
  values: { name: RankingName; values: Float64Array }[];
}

/** With its 95% bootstrap interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface RankingResult {
  name: RankingName;
  /** One for each effort. */
  caught: Estimate[];
  sum: Estimate;
  /** Null where EPSS alone catches too few to divide by. */
  timesEpss: Estimate | null;
}

export interface Comparison {
  cves: number;
  laterInKev: number;
  /** `byChance` is what a random order would catch. */
  efforts: { share: number; cves: number; byChance: number }[];
  rankings: RankingResult[];
}

export interface Backtest {
  asOf: Day;
  trisVersion: string;
  epss: { day: Day; modelVersion: string | null; earlierDay: Day | null; cves: number; alreadyInKev: number };
  /** `complete` is false when the KEV file ends before `until`. */
  outcomes: { until: Day; kevDay: Day; complete: boolean; additions: number; notInEpss: number };
  /** The newest public exploit that was known on the day. */
  latestExploit: Day | null;
  /** The other lists of exploited CVEs, with how many of the ranked CVEs each had reported by the day. */
  exploitedLists: { source: string; cves: number }[];
  leftOut: readonly string[];
  bootstrap: { rounds: number; seed: number };
  headline: Comparison;
  /** Over the CVEs with a rated record by then. Not free of hindsight. */
  withRecords: Comparison | null;
}
