import { cveKey } from '@trisage/cve-model';
import { type Clock, type Database, notFound, type Sql } from '@trisage/server/platform';
import { type CatalogState, lockState } from './store/catalog-state';
import { type CoverageArticle, deleteCoverage, saveCoverage } from './store/coverage-table';
import { readScores } from './store/score-table';

/** Coverage is a served field, so setting or removing it enters the change log. */
export class CoverageEditor {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  set(id: string, coverage: CoverageArticle): Promise<void> {
    const key = cveKey(id);
    return this.database.transaction(async (sql) => {
      const state = await lockState(sql);
      if (!(await readScores(sql, [key])).has(key)) throw notFound(`${id} is not in the catalog.`);
      if (await saveCoverage(sql, key, coverage)) await this.logChange(sql, state, key);
    });
  }

  remove(id: string): Promise<void> {
    const key = cveKey(id);
    return this.database.transaction(async (sql) => {
      const state = await lockState(sql);
      if (!(await deleteCoverage(sql, key))) throw notFound(`${id} has no coverage.`);
      await this.logChange(sql, state, key);
    });
  }

  /** Dated today even when the catalog's day lags, or a client that asks for today's changes would miss it. */
  private async logChange(sql: Sql, { day, lastPosition }: CatalogState, key: number): Promise<void> {
    const today = this.clock.today();
    await sql.query(
      `WITH changed AS (UPDATE cve_score SET change_position = $2, changed_on = $3 WHERE cve_key = $1 RETURNING *)
       INSERT INTO cve_change (position, cve_key, epss, day, score, is_kev, band, previous_band)
       SELECT change_position, cve_key, epss, changed_on, floor(score + 0.5), is_kev, band, band FROM changed`,
      [key, lastPosition + 1, day && day > today ? day : today],
    );
    await sql.query('UPDATE catalog SET last_position = $1, revision = revision + 1', [lastPosition + 1]);
  }
}
