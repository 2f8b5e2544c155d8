import type { Estate } from '@trisage/local/estate';
import { type Caller, mustAskToDismiss, readApprovalRules } from '@trisage/local/identity';
import { type Queryable, Refusal } from '@trisage/server/platform';
import { BANDS } from '@trisage/tris-scoring';

/** Dismissing an item takes its CVE out of the queue, so it must not get round the approval of its findings' dismissal. */
export async function refuseUnapprovedDismissal(
  database: Queryable,
  estate: Estate,
  caller: Caller,
  cveIds: readonly string[],
): Promise<void> {
  const rules = await readApprovalRules(database);
  for (const band of BANDS.filter((one) => mustAskToDismiss(caller, rules, one))) {
    const [id] = await estate.readEdited(caller.scope).findings.rankedIds({ names: cveIds, band });
    if (id === undefined) continue;
    throw new Refusal(
      'forbidden',
      `Finding ${id} is open in the ${band} band, where a dismissal needs approval. Dismiss the findings instead: the item follows once that is approved.`,
      'state',
    );
  }
}
