import { asObjects, asTexts, at } from '@trisage/text-streams';
import { distroRatingOf } from '../detection/stated';
import { cweIdsIn } from './identifiers';
import type { Advisory } from './package-finding';
import { asCvssScore, preferredCvss, severityOfScore, statedSeverity } from './ratings';
import { label, prose } from './texts';

/** The OSV records that describe one flaw of one package. */
export interface OsvFlaw extends Pick<Advisory, 'id' | 'otherIds'> {
  records: readonly unknown[];
  /** Their `affected` entries for this package and release. */
  entries: readonly unknown[];
  ecosystem: unknown;
  /** A score that a scanner worked out for all the records. */
  maxSeverity?: unknown;
}

export function osvAdvisory({ id, otherIds, records, entries, ecosystem, maxSeverity }: OsvFlaw): Advisory {
  const texts = (...keys: string[]): string[] => records.flatMap((record) => asTexts(at(record, ...keys)));
  const ratings = [...records, ...entries].flatMap((rated) => asObjects(at(rated, 'severity')));
  const scores = ratings.map((rating) => rating['score']);
  const cvss = preferredCvss(scores.map((vector) => ({ score: null, vector })));
  // Debian rates each release's entry, and Ubuntu the entry or the record.
  const releaseWords = entries.flatMap((entry) =>
    ['urgency', 'ubuntu_priority', 'severity'].map((key) => at(entry, 'ecosystem_specific', key)),
  );
  // Malware is seldom rated, and as information it would be hidden from the default views.
  const severity = [id, ...otherIds].some((other) => other.startsWith('MAL-'))
    ? 'critical'
    : (statedSeverity(maxSeverity) ??
      [...texts('database_specific', 'severity'), ...scores].map(statedSeverity).find(Boolean) ??
      severityOfScore(cvss.cvssScore) ??
      releaseWords.map(statedSeverity).find(Boolean));
  return {
    id,
    otherIds,
    title: label(texts('summary')[0]),
    description: prose(texts('details')[0]),
    cweIds: cweIdsIn(texts('database_specific', 'cwe_ids')),
    severity: severity ?? 'info',
    unrated: !severity,
    cvssScore: cvss.cvssScore ?? asCvssScore(maxSeverity),
    cvssVector: cvss.cvssVector,
    distroRating:
      [...releaseWords, ...scores].map((word) => distroRatingOf(word, ecosystem)).find(Boolean) ?? null,
  };
}
