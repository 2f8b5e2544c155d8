import { asText } from '@trisage/text-streams';
import type { Verdict } from '../../common/report-suppression';
import { label } from '../../common/texts';
import type { FindingList } from './findings';

/** Where `--show-suppressed` lists what an ignore file, a policy or a VEX document took out. */
export const MODIFIED = 'ExperimentalModifiedFindings';

export const LIST_OF_TYPE = new Map<unknown, FindingList>([
  ['vulnerability', 'Vulnerabilities'],
  ['misconfiguration', 'Misconfigurations'],
  ['secret', 'Secrets'],
]);

const statusOf = (entry: Record<string, unknown>): string | undefined =>
  asText(entry['Status'])?.toLowerCase();

export function hasPassed(list: FindingList, entry: Record<string, unknown>): boolean {
  return list === 'Misconfigurations' && !['fail', 'exception'].includes(statusOf(entry) ?? 'fail');
}

/** A vulnerability's status `fixed` is no verdict: it says that a fix exists. */
export function verdictOfEntry(entry: Record<string, unknown>): Verdict | null {
  if (statusOf(entry) === 'exception') return { called: 'exception' };
  return statusOf(entry) === 'not_affected' ? { called: 'not affected', state: 'dismissed' } : null;
}

export function verdictOfModified(modified: Record<string, unknown>): Verdict | null {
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
