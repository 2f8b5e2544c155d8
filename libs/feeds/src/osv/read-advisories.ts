import { isJsonWith } from '../files/head';
import { jsonRecordParser, recordReader } from '../records/record-reader';
import { toAdvisory } from './advisory';

const OSV_KEY = /"(schema_version|aliases|upstream|affected|details|withdrawn)"\s*:/;
/** Scanners quote OSV records inside their reports, so the record has to be the outermost object. */
const OPENS_AS_RECORD =
  /^\s*(\[\s*)?\{\s*"(schema_version|id|modified|published|withdrawn|aliases|upstream|related|summary|details|severity|affected|references|credits|database_specific)"/;

export function isOsv(head: string): boolean {
  return isJsonWith(
    head,
    OPENS_AS_RECORD,
    /"id"\s*:\s*"[A-Za-z][\w.]*-/,
    OSV_KEY,
    /"(modified|schema_version)"\s*:\s*"/,
  );
}

/** Reads OSV records: one, an array, one per line, or a zip of any of these. */
export const readAdvisories = recordReader({
  recordName: 'OSV advisory',
  detect: isOsv,
  memberName: /\/[A-Z]+-[\w:.-]*\d[\w:.-]*\.json$/,
  parse: jsonRecordParser(toAdvisory),
});
