import { parseCveId } from '@trisage/cve-model';
import { asTexts, quoted } from '@trisage/text-streams';
import { listReader } from '../exploited/list-reader';
import { requireDay } from '../files/days';
import { isJsonWith } from '../files/feed-text';
import { InvalidRecord } from '../files/tally';

function isVulnCheck(head: string): boolean {
  return isJsonWith(head, /^\s*\[/, /"cve"\s*:\s*\[/, /"(date_added|vulncheck_\w+)"\s*:/);
}

/** Reads the backup of VulnCheck KEV: its zip, or the JSON array in it. */
export const readVulnCheck = listReader('VulnCheck KEV entry', isVulnCheck, (fields, onWarning) => {
  if (fields['cve'] === undefined) throw new InvalidRecord('it has no "cve"');
  const cveIds: string[] = [];
  for (const name of asTexts(fields['cve'])) {
    const id = parseCveId(name);
    if (id) cveIds.push(id);
    else onWarning(`${quoted(name)} is not a CVE id`);
  }
  if (cveIds.length === 0) return null;
  return { cveIds, dateAdded: requireDay(`date_added of ${cveIds[0]}`, fields['date_added']) };
});
