import { distinct } from '@trisage/collections';
import { parseCveId } from '@trisage/cve-model';
import { asInstant, asObject, asText, asTexts } from '@trisage/text-streams';
import { isJsonWith } from '../files/feed-text';
import { InvalidRecord } from '../files/tally';
import { jsonRecordParser, recordReader } from '../records/record-reader';
import type { Advisory } from '../types';

const OSV_KEY = /"(schema_version|aliases|upstream|affected|details|withdrawn)"\s*:/;
/** Scanners quote OSV records inside their reports, so the record has to be the outermost object. */
const OPENS_AS_RECORD =
  /^\s*(\[\s*)?\{\s*"(schema_version|id|modified|published|withdrawn|aliases|upstream|related|summary|details|severity|affected|references|credits|database_specific)"/;

/** Reads OSV records: one, an array, one per line, or a zip of any of these. */
export const readAdvisories = recordReader({
  recordName: 'OSV advisory',
  detect: (head) =>
    isJsonWith(
      head,
      OPENS_AS_RECORD,
      /"id"\s*:\s*"[A-Za-z][\w.]*-/,
      OSV_KEY,
      /"(modified|schema_version)"\s*:\s*"/,
    ),
  memberName: /\/[A-Z]+-[\w:.-]*\d[\w:.-]*\.json$/,
  parse: jsonRecordParser(toAdvisory),
});

function toAdvisory(value: unknown): Advisory {
  const record = asObject(value) ?? {};
  const id = asText(record['id']);
  if (!id) throw new InvalidRecord('the advisory has no id');
  const aliases = asTexts(record['aliases']);
  // OSV files some records under the CVE id itself.
  const names = [id, ...aliases, ...asTexts(record['upstream'])];
  return {
    id,
    record,
    aliases: distinct(aliases.filter((alias) => alias !== id && !parseCveId(alias))),
    cveIds: distinct(names.flatMap((name) => parseCveId(name) ?? [])),
    withdrawn: Boolean(record['withdrawn']),
    modifiedAt: asInstant(record['modified']),
  };
}
