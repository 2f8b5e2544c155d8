import { cveIdOfKey, cveKey, type Day } from '@trisage/cve-model';
import { type Database, notFound, queryOne } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { readScores } from './store/score-table';

export interface DayScore {
  day: Day;
  score: number;
  band: Band;
  epss: number | null;
  isKev: boolean;
}

/** A CVE's move into the ACT band or out of it. */
export interface ActMove {
  id: string;
  day: Day;
  entered: boolean;
}

/** Reads how the CVEs stood in the past. */
export class ChangeLog {
  constructor(private readonly database: Database) {}

  /** Each day's last change, oldest first. */
  async historyOf(id: string, from: Day): Promise<DayScore[]> {
    const key = cveKey(id);
    if (!(await readScores(this.database, [key])).has(key)) throw notFound(`${id} is not in the catalog.`);
    return this.database.query(
      `SELECT DISTINCT ON (day) day, score, band, epss, is_kev AS "isKev" FROM cve_change
       WHERE cve_key = $1 AND day >= $2 ORDER BY day, position DESC`,
      [key, from],
    );
  }

  /** Null when nothing has changed on or after the day. */
  async firstPositionSince(day: Day): Promise<number | null> {
    // Days need not rise with positions, so each day's first is looked up: one index probe a day.
    const { position } = await queryOne<{ position: number | null }>(
      this.database,
      `WITH RECURSIVE firsts AS (
         (SELECT day, position FROM cve_change WHERE day >= $1 ORDER BY day, position LIMIT 1)
         UNION ALL
         SELECT later.* FROM firsts, LATERAL (
           SELECT day, position FROM cve_change c WHERE c.day > firsts.day ORDER BY day, position LIMIT 1) later)
       SELECT min(position) AS position FROM firsts`,
      [day],
    );
    return position;
  }

  async actMovesBetween(after: number, upTo: number): Promise<ActMove[]> {
    const rows = await this.database.query<{ key: number; day: Day; entered: boolean }>(
      `SELECT cve_key AS key, day, band = 'ACT' AS entered FROM cve_change
       WHERE position > $1 AND position <= $2 AND (band = 'ACT') <> coalesce(previous_band = 'ACT', false)
       ORDER BY position`,
      [after, upTo],
    );
    return rows.map(({ key, day, entered }) => ({ id: cveIdOfKey(key), day, entered }));
  }
}
