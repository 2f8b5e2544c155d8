import { inBatches } from '@trisage/collections';
import { withAdvisoryCves } from '@trisage/finding-model';
import { SYSTEM } from '@trisage/local/identity';
import type { Platform, Sql } from '@trisage/server/platform';
import { TRIS_VERSION } from '@trisage/tris-scoring';
import type { IntelSource } from '../intel-source';
import { selectFindings } from '../tables/findings.table';
import { beginRescoring, endRescoring, markRescoring, readScored } from '../tables/scored-cves.table';
import type { Editor } from '../writes/editor';

export const FINDINGS_PER_EDIT = 400;
const CVES_PER_DIGEST = 1_000;
const CVES_PER_QUERY = 50;

export interface ScoringLag {
  scoredFor: string | null;
  revision: number;
}

export function isBehind({ scoredFor, revision }: ScoringLag): boolean {
  return scoredFor !== `${TRIS_VERSION} ${revision}`;
}

/**
 * Re-scores the findings of the CVEs that have changed, and reads no others. A closed finding keeps the score that it
 * had, until the formula changes. One process at a time may call it.
 */
export async function rescore(
  { database, stopping }: Platform,
  editor: Editor,
  intel: IntelSource,
  { scoredFor, revision }: ScoringLag,
): Promise<void> {
  await beginRescoring(database, revision);
  const changed = await changedCves(database, intel);
  for (const some of inBatches([...changed], CVES_PER_DIGEST))
    await database.transaction((sql) => markRescoring(sql, new Map(some)));

  const ids = new Set(await findingsWithNewCves(database, intel));
  const add = async (condition: string, value: unknown): Promise<void> => {
    for (const { id } of await database.query<{ id: number }>(`SELECT id FROM finding WHERE ${condition}`, [
      value,
    ]))
      ids.add(id);
  };
  if (scoredFor?.split(' ')[0] !== TRIS_VERSION) await add('tris_version IS DISTINCT FROM $1', TRIS_VERSION);
  for (const some of inBatches([...changed.keys()], CVES_PER_QUERY))
    await add(`cve_ids <> '{}' AND cve_ids && $1 AND closed_at IS NULL`, some);

  let done = 0;
  for (const some of inBatches(
    [...ids].sort((a, b) => a - b),
    FINDINGS_PER_EDIT,
  )) {
    stopping.throwIfAborted();
    await database.query('UPDATE ledger SET rescored = $1, to_rescore = $2', [done, ids.size]);
    done += some.length;
    await editor.edit(
      SYSTEM,
      async (edit) =>
        edit.reevaluate(await selectFindings(edit.sql, 'WHERE f.id = ANY($1) ORDER BY f.id', [some])),
      { access: 'edit' },
    );
  }
  await database.transaction((sql) => endRescoring(sql, TRIS_VERSION, revision));
}

/** With their new digests. */
async function changedCves(sql: Sql, intel: IntelSource): Promise<Map<string, string>> {
  const changed = new Map<string, string>();
  for (const scored of inBatches(await readScored(sql), CVES_PER_DIGEST)) {
    const ids = scored.map(({ cveId }) => cveId);
    const digests = await intel.digestsOf(ids, await intel.load(ids));
    for (const { cveId, digest } of scored)
      if (digests.get(cveId) !== digest) changed.set(cveId, digests.get(cveId) ?? '');
  }
  return changed;
}

/** Those that name only an advisory, whose CVEs the catalog now knows. */
async function findingsWithNewCves(sql: Sql, intel: IntelSource): Promise<number[]> {
  const named = await sql.query<{ rule: string; aliases: string[]; cveIds: string[]; ids: number[] }>(
    `SELECT rule, aliases, cve_ids AS "cveIds", array_agg(id) AS ids FROM finding
     WHERE cve_ids = '{}' AND closed_at IS NULL AND (aliases <> '{}' OR rule ~ '^[A-Za-z]+-') GROUP BY 1, 2, 3`,
  );
  return (await withAdvisoryCves(named, intel.advisories)).flatMap(({ cveIds, ids }) =>
    cveIds.length > 0 ? ids : [],
  );
}
