import { maxBy } from '@trisage/collections';
import { asInstant, asObjects, asText, type JsonObject } from '@trisage/text-streams';
import type { SourceDecision } from '../source';

/** `status` is that of one endpoint. */
export function decisionOf(item: JsonObject, status: JsonObject): SourceDecision | null {
  if (item['false_p'] === true || status['false_positive'] === true)
    return { state: 'dismissed', reason: 'A false positive in DefectDojo.' };
  const is = (flag: string): boolean => item[flag] === true || status[flag] === true;
  if (is('risk_accepted')) return acceptanceOf(item);
  // It is still a flaw, so an export of VEX must not call the asset unaffected.
  return is('out_of_scope') ? { state: 'accepted', reason: 'Out of scope in DefectDojo.' } : null;
}

function acceptanceOf(item: JsonObject): SourceDecision {
  const endOf = (one: JsonObject): string | null => asInstant(one['expiration_date']);
  const longest = maxBy(asObjects(item['accepted_risks']), (one) => endOf(one) ?? 'never') ?? {};
  const details = asText(longest['decision_details']) ?? asText(longest['name']);
  return {
    state: 'accepted',
    reason: `Accepted in DefectDojo${details ? `: ${details}` : '.'}`,
    by: asText(longest['accepted_by']),
    at: asInstant(longest['created']),
    expiresAt: endOf(longest),
  };
}
