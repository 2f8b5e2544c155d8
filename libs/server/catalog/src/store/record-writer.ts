import { chainFactsOf } from '@trisage/chain-facts';
import { cveKey, type CveRecord, type Day, fixedVersionsOf, type SourceRecord } from '@trisage/cve-model';
import type { Sql } from '@trisage/server/platform';
import { crc32 } from 'node:zlib';
import { type CatalogState, lockState } from './catalog-state';
import { type ChainRow, saveChainRows } from './chain-table';
import { loadFacts } from './feed-facts';
import { saveSearchRows, type SearchedCve } from './search-table';
import { readScores, saveScores, type ScoreRow, scoreRow } from './score-table';
import { NO_TRAITS, traitsOf } from './signals';
import { readSources, recordFrom, saveSources, type Sources, taggedExploitsOf } from './source-table';

/** Stores the records that are newer than what is held, with their scores. Repeating it changes nothing. */
export async function writeRecords(
  transaction: Sql,
  records: readonly SourceRecord[],
  today: Day,
): Promise<void> {
  const state = await lockState(transaction);
  const held = await readSources(transaction, [...new Set(records.map(({ id }) => cveKey(id)))]);
  const updated = new Map<number, Sources>();
  for (const record of records) {
    const key = cveKey(record.id);
    const sources = updated.get(key) ?? held.get(key) ?? { key, nvd: null, cve5: null };
    if (record.modifiedAt > (sources[record.source]?.modifiedAt ?? '')) {
      updated.set(key, { ...sources, [record.source]: record });
    }
  }
  await saveSources(transaction, [...updated.values()]);
  await mergeAndScore(transaction, state, state.day ?? today, [...updated.keys()], updated);
}

/** Works out the given CVEs afresh from their sources. The catalog must be locked. */
export async function mergeAndScore(
  transaction: Sql,
  state: CatalogState,
  day: Day,
  keys: readonly number[],
  sources: ReadonlyMap<number, Sources>,
): Promise<void> {
  if (keys.length === 0) return;
  const factsOf = await loadFacts(transaction, state, keys);
  const rows: ScoreRow[] = [];
  const chainRows: ChainRow[] = [];
  const searched: SearchedCve[] = [];
  const unknownKeys: number[] = [];
  for (const key of keys) {
    const facts = factsOf(key);
    const record = recordFrom(sources.get(key), facts.kev);
    if (record) {
      const chain = chainFactsOf(record, facts.kev);
      const traits = traitsOf(record, taggedExploitsOf(sources.get(key)), chain);
      chainRows.push({ key, facts: chain, products: record.products });
      searched.push({ key, record, kev: facts.kev, exploits: facts.exploits });
      rows.push(scoreRow(key, day, traits, textDigestOf(record, sources.get(key)), facts));
    } else {
      // Known only to KEV, and now taken out of it. It is scored once more, so that the log shows its going.
      rows.push(scoreRow(key, day, NO_TRAITS, 0, facts));
      unknownKeys.push(key);
    }
  }
  await saveScores(transaction, state, day, rows, await readScores(transaction, keys));
  await saveChainRows(transaction, chainRows);
  await saveSearchRows(transaction, searched);
  if (unknownKeys.length > 0) {
    await transaction.query('DELETE FROM cve_score WHERE cve_key = ANY($1)', [unknownKeys]);
  }
}

/** NVD re-dates records in bulk without altering them, so the time is left out, as is which source is newest. */
function textDigestOf(record: CveRecord, sources: Sources | undefined): number {
  const fixedVersions = fixedVersionsOf(record, sources ?? {});
  return crc32(JSON.stringify({ ...record, fixedVersions, modifiedAt: null, provenance: null })) | 0;
}
