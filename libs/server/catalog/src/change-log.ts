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
  trisVersion: string;
  /** The entry before it was scored by another formula. */
  trisVersionChanged: boolean;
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

  /** The last position. Null until there are records: the first sync brings every CVE, and none of them is new. */
  async end(): Promise<number | null> {
    const query =
      'SELECT CASE WHEN EXISTS (SELECT FROM cve_source) THEN last_position END AS position FROM catalog';
    return (await queryOne<{ position: number | null }>(this.database, query)).position;
  }

  /** The CVEs with at least this CVSS score, added after one position and changed after another. The highest TRIS score first. */
  async ratedAtLeast(cvss: number, addedAfter: number, changedAfter: number): Promise<string[]> {
    const rows = await this.database.query<{ key: number }>(
      `SELECT cve_key AS key FROM cve_score s WHERE change_position > $3 AND cvss >= $1 AND NOT rejected
         AND NOT EXISTS (SELECT FROM cve_change c WHERE c.cve_key = s.cve_key AND c.position <= $2)
       ORDER BY score DESC, cve_key`,
      [cvss, addedAfter, changedAfter],
    );
    return rows.map(({ key }) => cveIdOfKey(key));
  }

  /** Each day's last change, oldest first. A day that two formulas scored has the last change by each. */
  async historyOf(id: string, from: Day): Promise<DayScore[]> {
    const key = cveKey(id);
    if (!(await readScores(this.database, [key])).has(key)) throw notFound(`${id} is not in the catalog.`);
    return this.database.query(
      `SELECT day, score, band, epss, is_kev AS "isKev", tris_version AS "trisVersion", changed AS "trisVersionChanged"
       FROM (SELECT *, tris_version <> lag(tris_version, 1, tris_version) OVER (ORDER BY day, position) AS changed
             FROM (SELECT DISTINCT ON (day, tris_version) * FROM cve_change WHERE cve_key = $1
                   ORDER BY day, tris_version, position DESC) AS last_of_day) AS entries
       WHERE day >= $2 ORDER BY day, position`,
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

  /** Those whose last move into ACT came only of a new formula or a list's first load, and that KEV still lacks. */
  async quietlyInAct(): Promise<Set<string>> {
    const rows = await this.database.query<{ key: number }>(
      `SELECT cve_key AS key FROM cve_change entry WHERE quiet AND NOT EXISTS (
         SELECT FROM cve_change later WHERE later.cve_key = entry.cve_key AND later.position > entry.position
           AND (later.is_kev OR (later.band = 'ACT' AND later.previous_band IS DISTINCT FROM 'ACT')))`,
    );
    return new Set(rows.map(({ key }) => cveIdOfKey(key)));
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
