import type { Day } from '@trisage/cve-model';
import { SEVERITIES } from '@trisage/finding-model';
import type { Severity } from '@trisage/scanner-parsers';
import { queryOne, type Sql } from '@trisage/server/platform';
import { type Band, BANDS } from '@trisage/tris-scoring';
import type { Ownership } from '../tables/finding-filter';

export interface MetricsFilter extends Ownership {
  band?: Band;
}

/** The measures of the view `finding_entry` whose subject is a day. */
const DATED = ['found', 'reopened', 'fixed', 'retired', 'accepted', 'due'] as const;
type DatedMeasure = (typeof DATED)[number];
type Measure = DatedMeasure | 'state' | 'kev' | 'overdue' | 'met' | 'missed' | 'seconds_to_fix';

export interface Tally {
  measure: Measure;
  subject: string;
  band: Band;
  severity: Severity;
  amount: number;
}

/** The findings' sums at one moment. */
export class Tallies {
  constructor(
    private readonly rows: readonly Tally[],
    /** Distinct CVEs that open findings name. */
    readonly openCves: number,
  ) {}

  /** The whole estate's. Days before `since` come as one, with the empty text as their day, which sorts before any other. */
  static async read(sql: Sql, since: Day): Promise<Tallies> {
    const rows = await sql.query<Tally>(
      `SELECT measure, CASE WHEN subject < $1 AND measure = ANY($2) THEN '' ELSE subject END AS subject,
         band, severity, sum(amount)::bigint AS amount
       FROM finding_tally WHERE measure <> 'cve' GROUP BY 1, 2, 3, 4`,
      [since, DATED],
    );
    const { count } = await queryOne<{ count: number }>(
      sql,
      `SELECT count(*) FROM finding_tally WHERE measure = 'cve' AND amount > 0`,
    );
    return new Tallies(rows, count);
  }

  sum(measure: Measure, matches: (tally: Tally) => boolean = () => true): number {
    return this.rows.reduce(
      (total, row) => (row.measure === measure && matches(row) ? total + row.amount : total),
      0,
    );
  }

  where(matches: (tally: Tally) => boolean): Tallies {
    return new Tallies(this.rows.filter(matches), this.openCves);
  }

  openByBand(): Record<Band, number> {
    return countsBy(BANDS, (band) => this.where((tally) => tally.band === band).inState('open'));
  }

  openBySeverity(): Record<Severity, number> {
    return countsBy(SEVERITIES, (severity) =>
      this.where((tally) => tally.severity === severity).inState('open'),
    );
  }

  /** The sum of a measure's days up to and including this one. */
  upTo(day: Day, measure: DatedMeasure): number {
    return this.sum(measure, ({ subject }) => subject <= day);
  }

  /** At the end of the day. The twin of finding-model's `wasOpenAt`. */
  openOn(day: Day): number {
    const sum = (measure: DatedMeasure): number => this.upTo(day, measure);
    return sum('found') + sum('reopened') - sum('fixed') - sum('retired') - sum('accepted');
  }

  inState(state: string): number {
    return this.sum('state', ({ subject }) => subject === state);
  }
}

export function isUnfiltered({ asset, owner, team, tag, band }: MetricsFilter): boolean {
  return [asset, owner, team, tag, band].every((value) => value === undefined);
}

export function isDated(measure: Measure): boolean {
  return DATED.some((dated) => dated === measure);
}

export function countsBy<Key extends string>(
  keys: readonly Key[],
  count: (key: Key) => number,
): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, count(key)])) as Record<Key, number>;
}
