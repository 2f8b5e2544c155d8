import { maxBy } from '@trisage/collections';
import type { Day, ExploitMaturity } from '@trisage/cve-model';
import type { ExploitedReport, Signals } from '../types';
import type { DatedExploit, History } from './types';

/** Signals that the servers use, but whose sources do not say since when they were known. */
export const UNDATED_SIGNALS = [
  'Metasploit modules',
  'Nuclei templates',
  'references tagged as exploits',
  'SSVC',
  'actors',
  'ransomware',
  'wormable',
  'chain role',
  'rejection',
] as const;

const MATURITIES: readonly ExploitMaturity[] = ['poc', 'template', 'weaponised'];

export type KnownSignals = Signals & { cveId: string; epss: { score: number } };

/** What was known on the day of each CVE that had an EPSS score and was not yet in KEV. No record is used. */
export function* knownSignals(history: History, asOf: Day): Generator<KnownSignals> {
  const { epss, earlierEpss, kev, exploits } = history;
  for (const [cveId, score] of epss.scores) {
    const addedOn = kev.addedOn.get(cveId);
    if (addedOn && addedOn <= asOf) continue;
    const earlier = earlierEpss?.scores.get(cveId);
    const published = exploits.get(cveId);
    const exploitedReports = reportedBy(history, cveId, asOf);
    yield {
      asOf,
      cveId,
      epss: { score, day: epss.day },
      earlierEpss: earlierEpss && earlier !== undefined ? { score: earlier, day: earlierEpss.day } : null,
      exploit: published && maxBy(publicBy(published, asOf), ({ maturity }) => MATURITIES.indexOf(maturity)),
      ...(exploitedReports.length > 0 && { exploitedReports }),
    };
  }
}

export function reportedBy({ exploitedReports }: History, cveId: string, asOf: Day): ExploitedReport[] {
  return exploitedReports?.get(cveId)?.filter(({ dateAdded }) => dateAdded <= asOf) ?? [];
}

export function publicBy(exploits: readonly DatedExploit[], asOf: Day): DatedExploit[] {
  return exploits.filter(({ publishedOn }) => publishedOn <= asOf);
}
