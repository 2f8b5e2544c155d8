import { asTexts, quoted } from '@trisage/text-streams';
import { listReader } from '../exploited/list-reader';
import { requireDay } from '../files/days';
import { isJsonWith } from '../files/feed-text';
import { requireCveId } from '../files/ids';
import { InvalidRecord } from '../files/tally';

const OWN_SOURCE = /^eu_?kev/i;
const CISA_SOURCE = /^cisa/i;

function isEnisa(head: string): boolean {
  return isJsonWith(head, /"cveId"\s*:/, /"dateAdded"\s*:/, /"euvdId"\s*:|"(cisa|eukev)_kev"/);
}

/** Reads the KEV dump of ENISA's EU Vulnerability Database, most of which repeats CISA's catalog. */
export const readEnisa = listReader('ENISA entry', isEnisa, (fields) => {
  const id = requireCveId(fields['cveId']);
  const entry = { cveIds: [id], dateAdded: requireDay(`dateAdded of ${id}`, fields['dateAdded']) };
  const sources = asTexts(fields['sources']);
  if (sources.some((source) => OWN_SOURCE.test(source))) return entry;
  if (sources.some((source) => CISA_SOURCE.test(source))) return { ...entry, copied: true };
  throw new InvalidRecord(
    `sources of ${id} should hold eukev_kev or cisa_kev, but is ${quoted(fields['sources'])}`,
  );
});
