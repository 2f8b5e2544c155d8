import type { Asset, RuleException } from '@trisage/finding-model';
import { type Caller, mustAsk, readApprovalRules } from '@trisage/local/identity';
import { Refusal, type Sql } from '@trisage/server/platform';
import { assetsById } from '../tables/assets.table';

/** A tag that has an exception would accept or dismiss the asset's findings, which nobody has approved. */
export async function refuseExceptedTags(
  sql: Sql,
  caller: Caller,
  exceptions: readonly RuleException[],
  assets: readonly Asset[],
): Promise<void> {
  const excepted = new Set(exceptions.map(({ tag }) => tag));
  const tagged = assets.filter(({ tags }) => tags.some((tag) => excepted.has(tag)));
  if (tagged.length === 0 || !mustAsk(caller, await readApprovalRules(sql))) return;
  const held = await assetsById(
    sql,
    tagged.map(({ id }) => id),
  );
  const [added] = tagged.flatMap(({ id, tags }) =>
    tags.filter((tag) => excepted.has(tag) && !held.get(id)?.tags.includes(tag)),
  );
  if (added)
    throw new Refusal(
      'forbidden',
      `The tag "${added}" has an exception, so only an admin can add it to an asset.`,
      'tags',
    );
}
