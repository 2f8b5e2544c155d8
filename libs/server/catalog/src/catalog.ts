import { chainFactsOf, ransomwareSources } from '@trisage/chain-facts';
import { inBatches } from '@trisage/collections';
import { type AffectedProduct, cveIdOfKey, cveKey, type Day, fixedVersionsOf } from '@trisage/cve-model';
import {
  EXPLOITED_LIST_NAMES,
  EXPLOITED_LISTS,
  type ExploitedEntry,
  type ExploitedList,
} from '@trisage/feeds';
import { type Clock, notFound, queryOne, type Reader } from '@trisage/server/platform';
import type { Signals } from '@trisage/tris-scoring';
import { Advisories } from './advisories/advisories';
import { blankIntel, type CveIntel } from './cve-intel';
import { type Freshness, readFreshness } from './freshness';
import { readCvesOfAdvisories } from './store/advisory-table';
import { type CatalogCounts, readCounts } from './store/catalog-counts';
import { currentSnapshot, readState } from './store/catalog-state';
import { readCoverage } from './store/coverage-table';
import { readListed } from './store/exploited-lists';
import { loadFacts } from './store/feed-facts';
import { readScores } from './store/score-table';
import { signalsOf, traitsOf } from './store/signals';
import { readSources, recordFrom, taggedExploitsOf } from './store/source-table';

const SIGNALS_BATCH = 2_000;
const RECORDS_BATCH = 500;

export const USER_TABLES = ['validated_chain', 'cve_coverage'];

/** Reads the catalog. Ids must be canonical. */
export class Catalog {
  readonly advisories: Advisories;

  constructor(
    protected readonly database: Reader,
    protected readonly clock: Clock,
  ) {
    this.advisories = new Advisories(database);
  }

  async find(id: string): Promise<CveIntel | null> {
    return (await this.findAll([id])).get(id) ?? null;
  }

  async get(id: string): Promise<CveIntel> {
    const intel = await this.find(id);
    if (!intel) throw notFound(`${id} is not in the catalog.`);
    return intel;
  }

  /** The CVEs that ids such as GHSA, GO or RUSTSEC ones stand for, by upper-case id. */
  async cvesOfAdvisories(names: readonly string[]): Promise<Map<string, string[]>> {
    return names.length === 0 ? new Map() : readCvesOfAdvisories(this.database, names);
  }

  /** Leaves out the ids that have no record. */
  async findAll(ids: readonly string[]): Promise<Map<string, CveIntel>> {
    const found = new Map<string, CveIntel>();
    for (const batch of inBatches(ids, RECORDS_BATCH)) {
      const keys = batch.map(cveKey);
      const { day, factsOf, sources, coverage } = await this.database.snapshot(async (sql) => {
        const state = await readState(sql);
        return {
          day: state.day,
          factsOf: await loadFacts(sql, state, keys),
          sources: await readSources(sql, keys),
          coverage: await readCoverage(sql, keys),
        };
      });
      for (const key of keys) {
        const facts = factsOf(key);
        const record = recordFrom(sources.get(key), facts.kev);
        if (!record) continue;
        const tagged = taggedExploitsOf(sources.get(key));
        const chain = chainFactsOf(record, facts.kev);
        found.set(record.id, {
          record,
          kev: facts.kev,
          epss: facts.epss,
          exploits: [...facts.exploits, ...tagged],
          fixedVersions: fixedVersionsOf(record, sources.get(key) ?? {}),
          actors: facts.actors,
          ransomwareSources: ransomwareSources(facts.kev, facts.actors),
          chain,
          signals: signalsOf(record.id, day ?? this.clock.today(), traitsOf(record, tagged, chain), facts),
          coverage: coverage.get(key),
        });
      }
    }
    return found;
  }

  /** The scoring input of every id, with or without a record. It reads no text, so it suits long lists. */
  async signalsOf(ids: Iterable<string>): Promise<Map<string, Signals>> {
    const signals = new Map<string, Signals>();
    const wanted = [...new Set(ids)].map((id) => ({ id, key: cveKey(id) })).sort((a, b) => a.key - b.key);
    for (const batch of inBatches(wanted, SIGNALS_BATCH)) {
      const keys = batch.map(({ key }) => key);
      const { day, factsOf, scores } = await this.database.snapshot(async (sql) => {
        const state = await readState(sql);
        return {
          day: state.day,
          factsOf: await loadFacts(sql, state, keys),
          scores: await readScores(sql, keys),
        };
      });
      const asOf = day ?? this.clock.today();
      for (const { id, key } of batch)
        signals.set(id, signalsOf(id, asOf, scores.get(key) ?? null, factsOf(key)));
    }
    return signals;
  }

  /** For each id with a record, a number that changes with the record's text and its fixed versions. */
  async recordDigestsOf(ids: readonly string[]): Promise<Map<string, number>> {
    const rows = await this.database.query<{ key: number; digest: number }>(
      'SELECT cve_key AS key, text_digest AS digest FROM cve_score WHERE cve_key = ANY($1)',
      [ids.map(cveKey)],
    );
    return new Map(rows.map(({ key, digest }) => [cveIdOfKey(key), digest]));
  }

  /** The products that each record names, with their affected versions. The issuer's count only until NVD has listed its own. */
  async productsOf(ids: readonly string[]): Promise<Map<string, AffectedProduct[]>> {
    const found = new Map<string, AffectedProduct[]>();
    for (const batch of inBatches(ids, RECORDS_BATCH))
      for (const [key, { nvd, cve5 }] of await readSources(this.database, batch.map(cveKey))) {
        const all =
          nvd?.rejected || cve5?.rejected ? [] : [...(nvd?.products ?? []), ...(cve5?.products ?? [])];
        const analysed = all.filter(({ origin }) => origin === 'cpe');
        found.set(cveIdOfKey(key), analysed.length > 0 ? analysed : all);
      }
    return found;
  }

  /** Grows whenever an answer may have changed, also for CVEs that only EPSS knows. */
  async revision(): Promise<number> {
    return (await queryOne<{ revision: number }>(this.database, 'SELECT revision FROM catalog')).revision;
  }

  /** The lists of exploited CVEs that are in use besides CISA's, for whatever must credit them. */
  async exploitedLists(): Promise<{ name: string; day: Day }[]> {
    const state = await readState(this.database);
    return EXPLOITED_LISTS.flatMap((list) => {
      const snapshot = currentSnapshot(state, list);
      return snapshot ? { name: EXPLOITED_LIST_NAMES[list], day: snapshot.day } : [];
    });
  }

  /** What a list reports in its own name, by CVE id: of the given CVEs or, with null, of all. */
  listedBy(list: ExploitedList | 'kev', ids: readonly string[] | null): Promise<Map<string, ExploitedEntry>> {
    return readListed(this.database, list, ids && ids.map(cveKey));
  }

  freshness(): Promise<Freshness> {
    return readFreshness(this.database, this.clock.today());
  }

  counts(): Promise<CatalogCounts> {
    return readCounts(this.database);
  }

  /** What the feeds know of CVEs that have no record. */
  protected async blanks(ids: readonly string[]): Promise<CveIntel[]> {
    if (ids.length === 0) return [];
    const state = await readState(this.database);
    const factsOf = await loadFacts(this.database, state, ids.map(cveKey));
    return ids.map((id) => {
      const facts = factsOf(cveKey(id));
      return blankIntel(id, facts, signalsOf(id, state.day ?? this.clock.today(), null, facts));
    });
  }
}
