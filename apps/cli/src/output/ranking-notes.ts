import type { Gate, Ranking } from '@trisage/local/ranking';
import { BANDS } from '@trisage/tris-scoring';
import { count } from './terminal';

const MOST_NAMED = 5;

/** Why the ranking may not be the whole truth. */
export function caveatsOf({ noScans, baseline, unusedIgnores, intel }: Ranking): string[] {
  const unknown = baseline?.unknownAssets ?? [];
  return [
    ...noScans.map(({ filename, reason }) => `${filename} is not a finished scan: ${reason}.`),
    ...(baseline?.noScans ?? []).map(
      ({ filename, reason }) =>
        `Old findings may count as new, as ${filename} is not a finished scan: ${reason}.`,
    ),
    ...(unknown.length > 0
      ? [
          `There is nothing to compare ${some(unknown)} with, so all its findings are new. If it had another name, pass --asset.`,
        ]
      : []),
    ...(baseline?.renamedAssets ?? []).map(
      ({ name, comparedWith }) =>
        `The baseline has no ${name}, so that was compared with ${some(comparedWith)}. If they are the same, name them with --asset.`,
    ),
    ...unusedIgnores.map(({ id, expires, isExpired }) =>
      isExpired
        ? `The ignore file's entry for ${id} expired on ${expires}, and no longer counts.`
        : `The ignore file's entry for ${id} left nothing out.`,
    ),
    ...(intel.warning ? [intel.warning] : []),
  ];
}

export function describeDoubts({ failOn, notRuledOut }: Gate): string {
  return (
    `--fail-on counts ${count(notRuledOut.length, 'critical or unrated finding')} as reaching ${failOn}, ` +
    `which cannot be ruled out without KEV and EPSS data on the CVE: ` +
    `${some(notRuledOut.map(({ id, asset }) => `${id} on ${asset}`))}.`
  );
}

function some(names: readonly string[]): string {
  const rest = names.length - MOST_NAMED;
  return `${names.slice(0, MOST_NAMED).join(', ')}${rest > 0 ? ` and ${rest.toLocaleString('en')} more` : ''}`;
}

export function describeBands({ bands, noScans, gate, baseline }: Ranking, shown: number): string {
  const total = BANDS.reduce((sum, band) => sum + bands[band], 0);
  if (total === 0 && noScans.length > 0) return 'No findings, but not every file is a finished scan.';
  if (total === 0 && gate?.notRuledOut.length) return 'No findings are shown.';
  if (total === 0) return baseline ? 'Nothing is new.' : 'Nothing to fix.';
  const split = BANDS.map((band) => `${bands[band].toLocaleString('en')} ${band}`).join(', ');
  const rest = shown < total ? ` Showing the first ${shown.toLocaleString('en')}; --limit shows more.` : '';
  return `${baseline ? 'New: ' : ''}${split}.${rest}`;
}

/** What is not shown, and the day of the scores. */
export function describeRest({ leftOut, baseline, intel }: Ranking): string[] {
  const { informational, decided, suppressed, unfixable, ignored = 0 } = leftOut;
  const existing = baseline?.existing ?? 0;
  return [
    existing > 0 && `${count(existing, 'finding was', 'findings were')} there before.`,
    informational > 0 &&
      `${count(informational, 'informational finding')} left out; --informational adds them.`,
    decided > 0 && `${count(decided, 'finding')} left out as accepted or dismissed.`,
    suppressed > 0 && `${count(suppressed, 'finding')} left out as suppressed in the report.`,
    ignored > 0 && `${count(ignored, 'finding')} left out by the ignore file.`,
    unfixable > 0 && `${count(unfixable, 'finding')} left out as having no fix.`,
    intel.asOf && `Scores as of ${intel.asOf}.`,
  ].flatMap((note) => note || []);
}
