import type { KeyObject } from 'node:crypto';
import type { KnowledgePart } from '@trisage/feeds';
import { type Database, Refusal, withSeal } from '@trisage/server/platform';
import { readAdvisoryRecordsAfter } from '../advisories/advisory-records';
import { readEcosystems } from '../advisories/ecosystem-table';
import { readAdvisoryNamesAfter } from '../store/advisory-table';
import { readState, sharedSnapshots, type StoredSnapshot } from '../store/catalog-state';
import { readHeldParts } from '../store/knowledge-table';
import { readSourceTextsAfter } from '../store/source-table';
import { BUNDLE, type BundleHead } from './bundle-format';

const RECORDS_A_LINE = 400;
const ADVISORIES_A_LINE = 2_000;

export interface BundleOptions {
  privateKey?: KeyObject | null;
  /** For a bundle that leaves the operator's hands: without the IOC events marked TLP amber or red. */
  forOthers?: boolean;
}

/** Writes out what the catalog holds of every feed but VulnCheck's, in short reads. */
export class Bundler {
  constructor(private readonly database: Database) {}

  lines({ privateKey = null, forOthers = false }: BundleOptions = {}): AsyncGenerator<string> {
    return withSeal(this.content(forOthers), privateKey);
  }

  private async *content(forOthers: boolean): AsyncGenerator<string> {
    const { database } = this;
    const state = await readState(database);
    const { day } = state;
    if (!day)
      throw new Refusal(
        'invalid',
        'The catalog is empty, so there is nothing to bundle. Run `trisage sync` first.',
      );
    const [kev] = await database.query<{ at: string | null }>(
      `SELECT confirmed_at AS at FROM feed_status WHERE feed = 'kev'`,
    );
    yield JSON.stringify({ ...BUNDLE, day, kevConfirmedAt: kev?.at ?? null } satisfies BundleHead);

    const snapshots = sharedSnapshots(state);
    for (const snapshot of snapshots.filter(({ feed }) => feed !== 'actors' && feed !== 'enisa'))
      yield JSON.stringify({ snapshot: await this.withRows(snapshot) });
    yield* this.knowledge(forOthers);
    for (
      let advisories = await readAdvisoryNamesAfter(database, undefined, ADVISORIES_A_LINE);
      advisories.length > 0;
    ) {
      yield JSON.stringify({ advisories });
      advisories = await readAdvisoryNamesAfter(database, advisories.at(-1), ADVISORIES_A_LINE);
    }
    yield* this.advisoryRecords();
    for (const snapshot of snapshots.filter(({ feed }) => feed === 'enisa'))
      yield JSON.stringify({ records: [], exploitedList: await this.withRows(snapshot) });
    for (let after = -1; ;) {
      const { texts, lastKey } = await readSourceTextsAfter(database, after, RECORDS_A_LINE);
      if (lastKey === null) return;
      yield `{"records":[${texts.join()}]}`;
      after = lastKey;
    }
  }

  private async *advisoryRecords(): AsyncGenerator<string> {
    // Read first and written last, so that an ecosystem counts as loaded only with all of its records.
    const ecosystems = (await readEcosystems(this.database)).filter(({ releases }) => releases.length > 0);
    for (let lastId = ''; ;) {
      const advisoryRecords = await readAdvisoryRecordsAfter(this.database, lastId, RECORDS_A_LINE);
      const last = advisoryRecords.at(-1);
      if (!last) break;
      yield JSON.stringify({ records: [], advisoryRecords });
      lastId = last.advisory.id;
    }
    if (ecosystems.length > 0) yield JSON.stringify({ records: [], ecosystems });
  }

  private async withRows({ id, ...snapshot }: StoredSnapshot): Promise<object> {
    return { ...snapshot, rows: await this.rowsOf({ id, feed: snapshot.feed }) };
  }

  private async rowsOf({ id, feed }: Pick<StoredSnapshot, 'id' | 'feed'>): Promise<[number, string][]> {
    const [table, columns] =
      feed === 'epss'
        ? ['epss_block', 'block AS key, packed AS value']
        : ['feed_fact', 'cve_key AS key, fact AS value'];
    const rows = await this.database.query<{ key: number; value: string | Buffer }>(
      `SELECT ${columns} FROM ${table} WHERE snapshot_id = $1 ORDER BY 1`,
      [id],
    );
    // Rows are swept only once their snapshot is inactive.
    if ((await this.database.query('SELECT FROM feed_snapshot WHERE id = $1 AND active', [id])).length === 0)
      throw new Error(`A sync replaced ${feed} while it was being bundled.`);
    return rows.map(({ key, value }) => [key, typeof value === 'string' ? value : value.toString('base64')]);
  }

  private async *knowledge(forOthers: boolean): AsyncGenerator<string> {
    for (const { feed, digest, ...part } of await readHeldParts(this.database)) {
      const [row] = await this.database.query<{ body: string }>(
        'SELECT body FROM feed_part WHERE feed = $1 AND key = $2',
        [feed, part.key],
      );
      const knowledge = JSON.parse(row?.body ?? '{}') as KnowledgePart['knowledge'];
      if (!forOthers || (knowledge.events ?? []).every(mayBeShared))
        yield JSON.stringify({ feed, part: { ...part, knowledge } });
    }
  }
}

export function mayBeShared({ tlp }: { tlp: string | null }): boolean {
  return !/^(amber|red)/.test(tlp ?? '');
}
