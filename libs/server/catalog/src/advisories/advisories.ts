import type { Advisory, AdvisorySource, AffectedPackage } from '@trisage/advisory-matching';
import { inBatches } from '@trisage/collections';
import type { Sql } from '@trisage/server/platform';
import { readAdvisoryPosition } from './advisory-records';
import { readEcosystems, wantEcosystems } from './ecosystem-table';

const KEYS_PER_READ = 500;

/** OSV's advisories, by the packages that they affect. */
export class Advisories implements AdvisorySource {
  constructor(private readonly sql: Sql) {}

  async loadedReleases(): Promise<string[]> {
    return (await readEcosystems(this.sql)).flatMap(({ releases }) => releases);
  }

  async affectedOf(packages: readonly string[]): Promise<AffectedPackage[]> {
    const rows = await this.readAll(packages, (some) =>
      this.sql.query<{ package: string; advisory: string; entries: string }>(
        'SELECT package, advisory, entries FROM advisory_package WHERE package = ANY($1)',
        [some],
      ),
    );
    return rows.map((row) => ({ ...row, entries: JSON.parse(row.entries) as AffectedPackage['entries'] }));
  }

  async advisoriesOf(ids: readonly string[]): Promise<Advisory[]> {
    const rows = await this.readAll(ids, (some) =>
      this.sql.query<{ body: string }>('SELECT body FROM advisory WHERE id = ANY($1)', [some]),
    );
    return rows.map(({ body }) => JSON.parse(body) as Advisory);
  }

  /** The advisories about a CVE, or the one with this id. */
  about(id: string): Promise<{ id: string; packages: string[] }[]> {
    return this.sql.query('SELECT id, packages FROM advisory WHERE cve_ids @> ARRAY[upper($1)] OR id = $1', [
      id,
    ]);
  }

  /** Rises when a sync has changed any. */
  position(): Promise<number> {
    return readAdvisoryPosition(this.sql);
  }

  async packagesChangedAfter(position: number): Promise<string[]> {
    const rows = await this.sql.query<{ package: string }>(
      'SELECT DISTINCT unnest(packages) AS package FROM advisory WHERE position > $1',
      [position],
    );
    return rows.map((row) => row.package);
  }

  /** Has the syncs fetch these ecosystems from now on. */
  want(ecosystems: readonly string[]): Promise<void> {
    return wantEcosystems(this.sql, ecosystems);
  }

  private async readAll<Row>(
    keys: readonly string[],
    read: (some: string[]) => Promise<Row[]>,
  ): Promise<Row[]> {
    const batches: Row[][] = [];
    for (const some of inBatches(keys, KEYS_PER_READ)) batches.push(await read(some));
    return batches.flat();
  }
}
