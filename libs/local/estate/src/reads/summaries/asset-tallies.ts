import { getOrCreate } from '@trisage/collections';
import type { Day } from '@trisage/cve-model';
import type { Sql } from '@trisage/server/platform';
import type { EstateSource } from '../../estate-source';
import { findingConditions } from '../../tables/finding-filter';
import { isDated, type MetricsFilter, Tallies, type Tally } from '../tallies';
import { type NumberedAmounts, Numbering } from './numbering';
import { SummaryCache, type SummaryFilter } from './summary-cache';

/** Unlike in `finding_tally`, a CVE's entry has a band, so that it can be filtered too. */
type Entry = Omit<Tally, 'amount' | 'measure'> & { measure: Tally['measure'] | 'cve' };

type Sums = NumberedAmounts & { assetId: number };

/** Each asset's sums of `finding_entry`, from which the tallies of any part of the estate are added up. */
export class AssetTallies {
  private readonly entries = new Numbering<Entry>();
  private readonly cache = new SummaryCache((sql, filter) => this.summarise(sql, filter));

  /** Days before `since` come as one, as in `Tallies.read`. */
  async read(source: EstateSource, filter: MetricsFilter, since: Day): Promise<Tallies> {
    const sums = this.entries.sumsOf(await this.cache.readOwned(source, filter, async (assets) => assets));
    const [rows, cveIds] = [new Map<string, Tally>(), new Set<string>()];
    this.entries.items.forEach(({ measure, subject, band, severity }, number) => {
      const amount = sums[number];
      if (!amount || band !== (filter.band ?? band)) return;
      if (measure === 'cve') return void cveIds.add(subject);
      const row = { measure, subject: isDated(measure) && subject < since ? '' : subject, band, severity };
      getOrCreate(rows, Object.values(row).join(), () => ({ ...row, amount: 0 })).amount += amount;
    });
    return new Tallies([...rows.values()], cveIds.size);
  }

  private async summarise(sql: Sql, filter: SummaryFilter): Promise<Sums[]> {
    const { where, values } = findingConditions({ ...filter, state: 'all' });
    // OFFSET keeps the planner from working out every finding's entries before the join.
    const rows = await sql.query<{ assetId: number; keys: string[]; amounts: number[] }>(
      `SELECT asset_id AS "assetId", json_agg(concat_ws(',', measure, subject, band, severity)) AS keys, json_agg(amount) AS amounts
       FROM (
         SELECT f.asset_id, e.measure, e.subject, f.band, e.severity, sum(e.amount) AS amount
         FROM finding f, LATERAL (SELECT * FROM finding_entry WHERE id = f.id AND born = f.born OFFSET 0) e
         ${where} GROUP BY 1, 2, 3, 4, 5
       ) sums WHERE amount <> 0 GROUP BY 1`,
      values,
    );
    return rows.map(({ assetId, keys, amounts }) => ({
      assetId,
      numbers: new Int32Array(keys.map((key) => this.entries.numberOf(key, () => entryOf(key)))),
      amounts: new Float64Array(amounts),
    }));
  }
}

function entryOf(key: string): Entry {
  const [measure, subject, band, severity] = key.split(',');
  return { measure, subject, band, severity } as Entry;
}
