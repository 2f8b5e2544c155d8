import { groupBy } from '@trisage/collections';
import { assess } from '@trisage/finding-model';
import { commentsOn, insertComments } from '@trisage/local/comments';
import type { Estate } from '@trisage/local/estate';
import { auditOfHandling } from '@trisage/local/findings';
import { COMMAND_LINE } from '@trisage/local/identity';
import type { Database } from '@trisage/server/platform';
import { planTriage, type Terms, type TriagePlan } from './plan-triage';
import type { SourceFinding } from './source';

/** Stores some findings' decisions and comments, all or none. `items` are by the finding's id. */
export function storeTriage(
  { estate, database }: { estate: Estate; database: Database },
  items: ReadonlyMap<number, readonly SourceFinding[]>,
  terms: Terms,
  dryRun: boolean,
): Promise<TriagePlan[]> {
  const ids = [...items.keys()];
  return estate.editNow(COMMAND_LINE, async (edit) => {
    const threads = groupBy(await commentsOn(database, ids), ({ findingId }) => findingId);
    const planned = (await edit.read.findings.withAssets(await edit.read.findings.byIds(ids))).map((held) => {
      const { id } = held.previous;
      return { ...held, plan: planTriage(items.get(id) ?? [], held.previous, threads.get(id) ?? [], terms) };
    });
    const comments = planned.flatMap(({ previous, plan }) =>
      plan.comments.map((comment) => ({ ...comment, findingId: previous.id })),
    );
    if (!dryRun && comments.length > 0) {
      const { intel } = await edit.circumstancesOf(planned.map(({ previous }) => previous));
      const revisions = planned.flatMap(({ previous, asset, plan }) => {
        if (!plan.decision) return [];
        const decision = {
          ...plan.decision,
          knownKevIds: assess(previous.details, asset.context, intel).kevCveIds,
        };
        return { previous, asset, draft: { ...previous, handling: { ...previous.handling, decision } } };
      });
      const written = await edit.write(revisions);
      edit.audit(
        ...written.map((one) => auditOfHandling(one, one.draft.handling.decision.reason)),
        ...comments.map(({ findingId, author, text }) => ({
          action: 'finding.comment',
          subject: `finding ${findingId}`,
          after: { author, text },
        })),
      );
      edit.alsoCommit((sql) => insertComments(sql, comments));
    }
    return planned.map(({ plan }) => plan);
  });
}
