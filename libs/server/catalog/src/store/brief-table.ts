import { fixedVersionsOf } from '@trisage/cve-model';
import { type Database, rowsAsSelect, type Sql } from '@trisage/server/platform';
import { briefTextOf } from '../cve-brief';
import { lockState } from './catalog-state';
import { loadFacts } from './feed-facts';
import type { RecordTraits } from './signals';
import { readSources, recordFrom } from './source-table';

const FILL_BATCH = 250;

/** The traits in a row `s` of `cve_score`, as one JSON text, which is quicker to read than as many columns. */
export const TRAITS_TEXT = `json_build_array(s.rejected, s.published_on, s.cvss, s.cvss_vector, s.ssvc_exploitation,
  s.exploit_reference_source, s.wormable, s.chain_role)::text`;

export function parseTraits(text: string): RecordTraits {
  const [
    rejected,
    publishedOn,
    cvss,
    cvssVector,
    ssvcExploitation,
    exploitReferenceSource,
    wormable,
    chainRole,
  ] = JSON.parse(text) as unknown[];
  return {
    rejected,
    publishedOn,
    cvss,
    cvssVector,
    ssvcExploitation,
    exploitReferenceSource,
    wormable,
    chainRole,
  } as RecordTraits;
}

/** Writes the briefs of the records that an earlier release stored, and returns how many there were. */
export async function fillBriefs(database: Database, onProgress: (done: number) => void): Promise<number> {
  let done = 0;
  for (let after = -1; ; onProgress(done)) {
    const keys = await database.transaction((transaction) => fillPage(transaction, after));
    if (keys.length === 0) return done;
    done += keys.length;
    after = keys.at(-1) ?? after;
  }
}

async function fillPage(transaction: Sql, after: number): Promise<number[]> {
  const state = await lockState(transaction);
  const rows = await transaction.query<{ key: number }>(
    'SELECT cve_key AS key FROM cve_search WHERE brief IS NULL AND cve_key > $1 ORDER BY cve_key LIMIT $2',
    [after, FILL_BATCH],
  );
  const keys = rows.map(({ key }) => key);
  if (keys.length === 0) return keys;
  const [factsOf, sources] = [
    await loadFacts(transaction, state, keys),
    await readSources(transaction, keys),
  ];
  const textOf = (key: number): string => {
    const record = recordFrom(sources.get(key), factsOf(key).kev);
    // A CVE that has left the catalog keeps its search row.
    return record ? briefTextOf(record, fixedVersionsOf(record, sources.get(key) ?? {})) : '';
  };
  const { select, values } = rowsAsSelect<number>(
    { key: ['bigint', (key) => key], text: ['text', textOf] },
    keys,
  );
  await transaction.query(
    `UPDATE cve_search SET brief = given.text FROM (${select}) AS given WHERE cve_key = given.key AND cve_key = ANY($1)`,
    values,
  );
  return keys;
}
