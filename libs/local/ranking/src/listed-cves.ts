import { inBatches } from '@trisage/collections';
import { type Intel, newAsset, severityOfCve, type VexEvaluator } from '@trisage/finding-model';
import type { ReportSummary } from '@trisage/scanner-parsers';
import type { Signals } from '@trisage/tris-scoring';
import type { CveList } from './cve-list';
import type { RankIntel } from './rank-intel';

const NOTES_BATCH = 2_000;

export function summariseList(
  { ids, total, warnings }: CveList,
  signalsOf: (id: string) => Signals,
): ReportSummary & { warnings: string[] } {
  const severity = { critical: 0, high: 0, medium: 0, low: 0, info: 0 };
  let unrated = 0;
  for (const id of ids) {
    const rating = severityOfCve(signalsOf(id));
    if (rating) severity[rating]++;
    else unrated++;
  }
  const note = `The catalog has no CVSS rating for ${unrated.toLocaleString('en')} of the ${ids.length.toLocaleString('en')} listed.`;
  return {
    totalFindings: total,
    severity,
    uniqueCVEs: ids.length,
    cves: ids.toSorted(),
    warnings: [...warnings, ...(unrated > 0 ? [note] : [])],
  };
}

/** A list names no packages, so only a statement about its asset as a whole can dismiss one of its CVEs. */
export function notDismissed(
  ids: string[],
  assetName: string,
  vex: VexEvaluator,
  intel: Intel,
  now: string,
): string[] {
  const named = new Set(vex.names);
  const asset = newAsset(0, 'project', { name: assetName, aliases: [], addresses: [] });
  return ids.filter((id) => {
    if (!named.has(id)) return true;
    const subject = {
      details: { rule: id, cveIds: [id], aliases: [], purls: [], packageName: null, installedVersion: null },
      history: { location: '' },
      handling: { decision: null },
      kevCveIds: intel.signals.get(id)?.kev ? [id] : [],
    };
    return vex.decide(subject, asset, { intel, now }) === null;
  });
}

export async function withKnownFix(ids: string[], source: RankIntel): Promise<string[]> {
  const fixable: string[] = [];
  for (const batch of inBatches(ids, NOTES_BATCH)) {
    const notes = await source.notesOf(batch);
    fixable.push(...batch.filter((id) => notes.get(id)?.fix));
  }
  return fixable;
}
