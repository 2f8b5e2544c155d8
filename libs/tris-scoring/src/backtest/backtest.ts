import { groupBy, maxBy } from '@trisage/collections';
import { addDays, type Day } from '@trisage/cve-model';
import { TRIS_VERSION } from '../score';
import { BOOTSTRAP } from './bootstrap';
import { compareRankings } from './compare';
import { publicBy, reportedBy, UNDATED_SIGNALS } from './known-signals';
import { headlineRankings, recordRankings } from './rankings';
import type { Backtest, History } from './types';

const HORIZON_DAYS = 365;

/** Ranks CVEs as of a past day, and counts the next year's KEV additions at the top of each ranking. */
export function backtest(history: History, asOf: Day): Backtest {
  const { epss, earlierEpss, kev, exploits } = history;
  const until = addDays(asOf, HORIZON_DAYS);
  const added = new Set([...kev.addedOn].filter(([, day]) => day > asOf && day <= until).map(([id]) => id));
  const rankings = headlineRankings(history, asOf);
  const headline = compareRankings(rankings, added);
  const withRecords = compareRankings(recordRankings(history, asOf), added);
  const knownExploits = publicBy([...exploits.values()].flat(), asOf);
  const reports = rankings.cveIds.flatMap((id) => reportedBy(history, id, asOf));
  return {
    asOf,
    trisVersion: TRIS_VERSION,
    epss: {
      day: epss.day,
      modelVersion: epss.modelVersion,
      earlierDay: earlierEpss?.day ?? null,
      cves: epss.scores.size,
      alreadyInKev: epss.scores.size - headline.cves,
    },
    outcomes: {
      until,
      kevDay: kev.day,
      complete: kev.day >= until,
      additions: added.size,
      notInEpss: added.size - headline.laterInKev,
    },
    latestExploit: maxBy(knownExploits, ({ publishedOn }) => publishedOn)?.publishedOn ?? null,
    exploitedLists: [...groupBy(reports, ({ source }) => source)].map(([source, { length }]) => ({
      source,
      cves: length,
    })),
    leftOut: UNDATED_SIGNALS,
    bootstrap: BOOTSTRAP,
    headline,
    withRecords: withRecords.laterInKev > 0 ? withRecords : null,
  };
}
