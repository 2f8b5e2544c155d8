import { isJsonWith } from '../files/feed-text';
import { jsonRecordParser, recordReader } from '../records/record-reader';
import { toCve5Record } from './cve5-record';

// Any of the four top-level keys may come first, and `containers` can be far longer than the head.
const CVE5_MARK = /"dataType"\s*:\s*"CVE_RECORD"|"cveMetadata"\s*:\s*\{|"containers"\s*:\s*\{\s*"(cna|adp)"/;

/** Reads CVE JSON 5: one record, an array, one record per line, or a zip of any of these. */
export const readCve5 = recordReader({
  recordName: 'CVE JSON 5 record',
  detect: (head) => isJsonWith(head, CVE5_MARK),
  memberName: /\/CVE-\d{4}-\d+\.json$/,
  parse: jsonRecordParser(toCve5Record),
});
