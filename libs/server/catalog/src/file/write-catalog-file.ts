import { getOrCreate, groupBy, inBatches } from '@trisage/collections';
import { type Platform, readIntelVersion, type Sql, writeSectionFile } from '@trisage/server/platform';
import { readKevConfirmedOn } from '../freshness';
import { type AdvisoryName, readAdvisoryNamesAfter } from '../store/advisory-table';
import { TRAITS_TEXT } from '../store/brief-table';
import { type CatalogState, readState } from '../store/catalog-state';
import { BLOCK_SIZE, blockOf } from '../store/epss-blocks';
import { readStoredFacts } from '../store/feed-facts';
import { needsRescore } from '../store/rescore';
import { CatalogFile } from './catalog-file';
import {
  advisorySectionOf,
  type BlockFacts,
  catalogFilePath,
  type FileHead,
  fileVersionOf,
} from './file-format';

const BLOCKS_PER_READ = 32;
const NAMES_PER_READ = 10_000;

type Sections = [name: string, text: string][];

/**
 * Brings the `CatalogFile` up to date, if this process holds the embedded database. The version is read first, so
 * a change made meanwhile leaves a file that is never used.
 */
export async function writeCatalogFile(
  { database, settings, stopping }: Platform,
  readOverlay: () => Promise<unknown>,
): Promise<void> {
  if (settings.databaseUrl || (await database.hasOtherUsers())) return;
  const intelVersion = await readIntelVersion(database);
  const held = await CatalogFile.openAt(settings.dataDir, intelVersion);
  if (held) return held.close();

  const state = await readState(database);
  const withoutBrief = await database.query('SELECT FROM cve_search WHERE brief IS NULL LIMIT 1');
  if (state.day === null || needsRescore(state) || withoutBrief.length > 0) return;
  const head: FileHead = {
    version: fileVersionOf(intelVersion),
    state: { ...state, day: state.day },
    kevConfirmedOn: await readKevConfirmedOn(database),
  };

  async function* sections(): AsyncGenerator<Sections> {
    yield [
      ['head', JSON.stringify(head)],
      ['overlay', JSON.stringify(await readOverlay())],
    ];
    for (const blocks of inBatches(await readBlocksInUse(database), BLOCKS_PER_READ)) {
      stopping.throwIfAborted();
      yield await readBlocks(database, state, blocks);
    }
    yield* inBatches(await readAdvisories(database), BLOCKS_PER_READ);
  }
  await writeSectionFile(catalogFilePath(settings.dataDir), sections());
}

async function readBlocksInUse(sql: Sql): Promise<number[]> {
  const rows = await sql.query<{ block: number }>(
    `SELECT DISTINCT cve_key / ${BLOCK_SIZE} AS block FROM cve_score
     UNION SELECT cve_key / ${BLOCK_SIZE} FROM feed_fact UNION SELECT block FROM epss_block ORDER BY 1`,
  );
  return rows.map(({ block }) => block);
}

async function readBlocks(sql: Sql, state: CatalogState, blocks: number[]): Promise<Sections> {
  const keys = blocks.flatMap((block) =>
    Array.from({ length: BLOCK_SIZE }, (_, at) => block * BLOCK_SIZE + at),
  );
  const { listings, epss, earlierEpss } = await readStoredFacts(sql, state, keys);
  const listed = groupBy(listings, ({ key }) => blockOf(key));
  const rows = await sql.query<{ block: number; lines: string | null }>(
    `SELECT block, (
       SELECT string_agg(concat_ws(E'\\t', s.cve_key, ${TRAITS_TEXT}, (SELECT brief FROM cve_search WHERE cve_key = s.cve_key)), E'\\n')
       FROM cve_score s WHERE s.cve_key >= block * ${BLOCK_SIZE} AND s.cve_key < (block + 1) * ${BLOCK_SIZE}) AS lines
     FROM unnest($1::bigint[]) AS block`,
    [blocks],
  );
  return rows.map(({ block, lines }) => {
    const facts: BlockFacts = {
      listings: listed.get(block) ?? [],
      epss: epss.get(block)?.toString('base64'),
      earlierEpss: earlierEpss.get(block)?.toString('base64'),
    };
    return [String(block), `${JSON.stringify(facts)}\n${lines ?? ''}\n`];
  });
}

async function readAdvisories(sql: Sql): Promise<Sections> {
  const sections = new Map<string, string[]>();
  for (
    let page: AdvisoryName[] = [];
    (page = await readAdvisoryNamesAfter(sql, page.at(-1), NAMES_PER_READ)).length > 0;
  ) {
    for (const { name, advisory, cveIds } of page) {
      const row = JSON.stringify([name, name === advisory.toUpperCase(), cveIds]);
      getOrCreate(sections, advisorySectionOf(name), () => []).push(row);
    }
  }
  return [...sections].map(([section, rows]) => [section, `[${rows.join()}]`]);
}
