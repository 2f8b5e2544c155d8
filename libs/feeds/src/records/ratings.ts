import { type CvssRating, type CvssVersion, isSameRating } from '@trisage/cve-model';
import { asNumber, asObject, asText } from '@trisage/text-streams';

/** Adds the rating in a CVSS object, which NVD and CVE JSON 5 lay out alike, unless it is invalid or a repeat. */
export function addRating(
  ratings: CvssRating[],
  cvssData: unknown,
  { version, ratedBy, primary }: { version: CvssVersion; ratedBy: string; primary: boolean },
): void {
  const cvss = asObject(cvssData);
  const score = asNumber(cvss?.['baseScore']);
  if (score === null || score < 0 || score > 10) return;
  const vector = asText(cvss?.['vectorString']);
  const rating = { version, score, vector, ratedBy, primary };
  if (!ratings.some((other) => isSameRating(rating, other))) ratings.push(rating);
}
