import { chainFactsOf } from '@trisage/chain-facts';
import { inBatches } from '@trisage/collections';
import { cveKey, type CveRecord, type Day, fixedVersionsOf, type SourceRecord } from '@trisage/cve-model';
import type { Sql } from '@trisage/server/platform';
import { setImmediate as onceSent } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { briefTextOf } from '../cve-brief';
import { type CatalogState, lockState } from './catalog-state';
import { type ChainRow, saveChainRows } from './chain-table';
import { type FactsByKey, loadFacts } from './feed-facts';
import { type IndexedCve, saveSearchRows, type SearchedCve, withTerms } from './search-table';
import { readScores, saveScores, type ScoreRow, scoreRow } from './score-table';
import { NO_TRAITS, traitsOf } from './signals';
import {
  readModifiedTimes,
  readSources,
  recordFrom,
  saveSources,
  type Sources,
  taggedExploitsOf,
} from './source-table';

const INDEXED_BETWEEN_PAUSES = 25;

/** Stores the records that are newer than what is held, with their scores. Repeating it changes nothing. */
export async function writeRecords(
  transaction: Sql,
  records: readonly SourceRecord[],
  today: Day,
): Promise<void> {
  const state = await lockState(transaction);
  const times = await readModifiedTimes(
    transaction,
    records.map(({ id }) => cveKey(id)),
  );
  const fresh = records.filter(
    ({ id, source, modifiedAt }) => modifiedAt > (times.get(cveKey(id))?.[source] ?? ''),
  );
  const held = await readSources(
    transaction,
    fresh.map(({ id }) => cveKey(id)).filter((key) => times.has(key)),
  );
  const updated = new Map<number, Sources>();
  for (const record of fresh) {
    const key = cveKey(record.id);
    const sources = updated.get(key) ?? held.get(key) ?? { key, nvd: null, cve5: null };
    if (record.modifiedAt > (sources[record.source]?.modifiedAt ?? '')) {
      updated.set(key, { ...sources, [record.source]: record });
    }
  }
  const save = (): Promise<void> => saveSources(transaction, [...updated.values()]);
  await mergeAndScore(transaction, state, state.day ?? today, [...updated.keys()], updated, save);
}

/** Works out the given CVEs afresh from their sources. The catalog must be locked. */
export async function mergeAndScore(
  transaction: Sql,
  state: CatalogState,
  day: Day,
  keys: readonly number[],
  sources: ReadonlyMap<number, Sources>,
  writeMeanwhile: () => Promise<void> = async () => undefined,
): Promise<void> {
  if (keys.length === 0) return;
  const factsOf = await loadFacts(transaction, state, keys);
  const previous = await readScores(transaction, keys);
  const { rows, chainRows, searched, unknownKeys } = await whileWriting(writeMeanwhile(), () =>
    merge(day, keys, sources, factsOf),
  );
  const saving = saveScores(transaction, state, day, rows, previous).then(() =>
    saveChainRows(transaction, chainRows),
  );
  const indexed = await whileWriting(saving, () => indexInSlices(searched));
  await saveSearchRows(transaction, indexed);
  if (unknownKeys.length > 0) {
    await transaction.query('DELETE FROM cve_score WHERE cve_key = ANY($1)', [unknownKeys]);
  }
}

/** The database is another thread or process, so a first load need not take turns with it. */
async function whileWriting<T>(writing: Promise<void>, compute: () => T | Promise<T>): Promise<T> {
  const [, result] = await Promise.all([writing, onceSent().then(compute)]);
  return result;
}

/** Each pause lets the next of several writes be sent. */
async function indexInSlices(searched: readonly SearchedCve[]): Promise<IndexedCve[]> {
  const indexed: IndexedCve[] = [];
  for (const slice of inBatches(searched, INDEXED_BETWEEN_PAUSES)) {
    indexed.push(...slice.map(withTerms));
    await onceSent();
  }
  return indexed;
}

function merge(
  day: Day,
  keys: readonly number[],
  sources: ReadonlyMap<number, Sources>,
  factsOf: FactsByKey,
): { rows: ScoreRow[]; chainRows: ChainRow[]; searched: SearchedCve[]; unknownKeys: number[] } {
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
      const fixedVersions = fixedVersionsOf(record, sources.get(key) ?? {});
      const brief = briefTextOf(record, fixedVersions);
      searched.push({ key, record, kev: facts.kev, exploits: facts.exploits, brief });
      rows.push(scoreRow(key, day, traits, textDigestOf(record, fixedVersions), facts));
    } else {
      // Known only to KEV, and now taken out of it. It is scored once more, so that the log shows its going.
      rows.push(scoreRow(key, day, NO_TRAITS, 0, facts));
      unknownKeys.push(key);
    }
  }
  return { rows, chainRows, searched, unknownKeys };
}

/** NVD re-dates records in bulk without altering them, so the time is left out, as is which source is newest. */
function textDigestOf(record: CveRecord, fixedVersions: string[]): number {
  return crc32(JSON.stringify({ ...record, fixedVersions, modifiedAt: null, provenance: null })) | 0;
}
