import type { Sql } from '@trisage/server/platform';
import type { EstateSource } from '../estate-source';
import { selectIds } from '../reads/select-ids';

/** The rows of each table that a team may see. `ids` are its assets. A later table may refer to an earlier one. */
const VISIBLE: Record<string, (ids: string) => string> = {
  // An import's name and counts tell of all its assets, so a team sees only those that cover no others.
  scan_import: (ids) =>
    `NOT EXISTS (SELECT FROM asset_event WHERE import_id = scan_import.id AND asset_id <> ALL(${ids}))
     AND EXISTS (SELECT FROM asset_event WHERE import_id = scan_import.id)`,
  asset_inventory: (ids) => `${ids} IS NULL`,
  asset: (ids) => `id = ANY(${ids})`,
  asset_event: (ids) => `asset_id = ANY(${ids})`,
  exploited_product: (ids) => `asset_id = ANY(${ids})`,
  finding_change: (ids) => `(SELECT asset_id = ANY(${ids}) FROM finding WHERE finding.id = finding_id)`,
  sla_breach: (ids) => `(SELECT asset_id = ANY(${ids}) FROM finding WHERE finding.id = finding_id)`,
  finding: (ids) => `asset_id = ANY(${ids})`,
};
const TABLES = Object.entries(VISIBLE).map(([name, rows]) => ({
  name,
  rows,
  mention: new RegExp(`\\b${name}\\b`),
}));
/** These cannot be divided among teams. */
const UNDIVIDED = /\b(?:finding_tally|scored_cve|ledger_change|\w+_row)\b/;

const wholeOfLimited = new WeakMap<Sql, Sql>();

/**
 * Shows only the teams' assets, and what belongs to those. Every query gets common table expressions that hide the
 * tables behind narrower ones of the same names, so no reader can forget the scope.
 */
export function teamSource(whole: EstateSource, teams: readonly string[]): EstateSource {
  let assetIds: Promise<string> | undefined;
  // As a constant, the list tells the planner how large the team is.
  const readIds = async (sql: Sql): Promise<string> => {
    const query = 'SELECT id FROM asset WHERE lower(owner) = ANY(ARRAY(SELECT lower(unnest($1::text[]))))';
    return `{${(await selectIds(sql, query, [teams])).join()}}`;
  };
  const limit = (sql: Sql): Sql => {
    const limited: Sql = {
      async query<Row>(text: string, values: readonly unknown[] = []) {
        if (UNDIVIDED.test(text)) throw new Error(`This query cannot be limited to teams: ${text}`);
        const ids = `$${values.length + 1}::integer[]`;
        const shadows = TABLES.filter(({ mention }) => mention.test(text)).map(
          ({ name, rows }) => `${name} AS NOT MATERIALIZED (SELECT * FROM ${name} WHERE ${rows(ids)})`,
        );
        if (shadows.length === 0) return sql.query<Row>(text, values);
        const rest = text.replace(/^\s*(WITH\b)?/, (_, hasOwn) => (hasOwn ? ', ' : ' '));
        return sql.query<Row>(`WITH ${shadows.join(', ')}${rest}`, [
          ...values,
          await (assetIds ??= readIds(sql)),
        ]);
      },
    };
    wholeOfLimited.set(limited, sql);
    return limited;
  };
  const limited = limit(whole);
  return Object.assign(limited, {
    snapshot: <T>(work: (sql: Sql) => Promise<T>) => whole.snapshot((sql) => work(limit(sql))),
  });
}

export function isLimited(sql: Sql): boolean {
  return wholeOfLimited.has(sql);
}

/** Only for what is worked out once for all callers, about assets that were chosen through the limited source. */
export function wholeOf(sql: Sql): Sql {
  return wholeOfLimited.get(sql) ?? sql;
}
