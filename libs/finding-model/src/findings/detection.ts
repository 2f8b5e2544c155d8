import { maxBy } from '@trisage/collections';
import type { Detection } from '@trisage/cve-model';
import { type FormatId, inferDetection } from '@trisage/scanner-parsers';
import { score } from '@trisage/tris-scoring';
import type { Observation } from '../reports/sighting';

/** Without a CVE, no day changes a score. */
const ANY_DAY = '2000-01-01';

/** Where scanners differ, the detection that gives the highest score counts. */
export function strongestDetection(all: readonly Observation[], scanners: readonly FormatId[]): Detection {
  const detections = all.map((one) => one.detection ?? inferDetection({ ...one.flaw, ...one }, scanners));
  const weightOf = (detection: Detection): number =>
    score({ asOf: ANY_DAY, scanner: { severity: 'high' }, detection }).exact;
  const { unrated, ...strongest } =
    (detections.length > 1 ? maxBy(detections, weightOf) : detections[0]) ?? {};
  return detections.every((detection) => detection.unrated) ? { ...strongest, unrated: true } : strongest;
}
