import { asText, at, type JsonObject } from '@trisage/text-streams';
import type { StatedSuppression } from '../../common/report-suppression';
import { label } from '../../common/texts';
import type { FindingList } from './findings';

/** Where `--show-suppressed` lists what an ignore file, a policy or a VEX document took out. */
export const MODIFIED = 'ExperimentalModifiedFindings';

const LISTS_BY_ID = [
  ['VulnerabilityID', 'Vulnerabilities'],
  ['RuleID', 'Secrets'],
  ['ID', 'Misconfigurations'],
  ['AVDID', 'Misconfigurations'],
] as const;

/** The list that a modified finding was taken from, told by the kind of id that it has. */
export function listOf(finding: unknown): FindingList | undefined {
  return LISTS_BY_ID.find(([field]) => label(at(finding, field)) !== null)?.[1];
}

const statusOf = (entry: JsonObject): string | undefined => asText(entry['Status'])?.toLowerCase();

export function hasPassed(list: FindingList, entry: JsonObject): boolean {
  return list === 'Misconfigurations' && !['fail', 'exception'].includes(statusOf(entry) ?? 'fail');
}

/** A vulnerability's status `fixed` does not suppress it: it means that a fix exists. */
export function suppressionOfEntry(entry: JsonObject): StatedSuppression | null {
  if (statusOf(entry) === 'exception') return { called: 'exception' };
  return statusOf(entry) === 'not_affected' ? { called: 'not affected', state: 'dismissed' } : null;
}

export function suppressionOfModified(modified: JsonObject): StatedSuppression | null {
  const status = statusOf(modified) ?? 'ignored';
  if (status === 'affected' || status === 'under_investigation') return null;
  const source = label(modified['Source']);
  return {
    called: status.replaceAll('_', ' ') + (source ? ` (${source})` : ''),
    reason: modified['Statement'],
    justification: modified['Statement'],
    ...(['not_affected', 'fixed', 'false_positive'].includes(status) && { state: 'dismissed' }),
  };
}
