import { cveKey } from '@trisage/cve-model';
import { queryOne, type Sql } from '@trisage/server/platform';
import type { Signals } from '@trisage/tris-scoring';
import { Catalog, type CveIntel } from '../catalog';
import { readState } from '../store/catalog-state';
import { loadFacts } from '../store/feed-facts';
import { signalsOf } from '../store/signals';
import { blankIntel, type EnteredCve, overlayIntel, overlaySignals } from './entered-cve';

/** The catalog with the CVEs that users entered laid over it. No sync and no plain `Catalog` sees those. */
export class OverlaidCatalog extends Catalog {
  /** In the order of the ids. */
  override async findAll(ids: readonly string[]): Promise<Map<string, CveIntel>> {
    const found = await super.findAll(ids);
    const entries = await readEntries(this.database, ids);
    if (entries.length === 0) return found;
    const state = await readState(this.database);
    const keys = entries.map(({ id }) => cveKey(id));
    const factsOf = await loadFacts(this.database, state, keys);
    for (const entered of entries) {
      const { id } = entered;
      const facts = factsOf(cveKey(id));
      const intel =
        found.get(id) ?? blankIntel(id, facts, signalsOf(id, state.day ?? this.clock.today(), null, facts));
      found.set(id, overlayIntel(intel, entered));
    }
    return new Map(ids.flatMap((id) => (found.has(id) ? [[id, found.get(id) as CveIntel]] : [])));
  }

  override async signalsOf(ids: Iterable<string>): Promise<Map<string, Signals>> {
    const signals = await super.signalsOf(ids);
    for (const entered of await readEntries(this.database, [...signals.keys()])) {
      const known = signals.get(entered.id);
      if (known) signals.set(entered.id, overlaySignals(known, entered));
    }
    return signals;
  }

  override async revision(): Promise<number> {
    const { revision } = await queryOne<{ revision: number }>(
      this.database,
      'SELECT revision + (SELECT coalesce(sum(version), 0) FROM cve_overlay) AS revision FROM catalog',
    );
    return revision;
  }

  /** Every CVE that has an entry. */
  async entered(): Promise<CveIntel[]> {
    const ids = (await readEntries(this.database, null)).map(({ id }) => id);
    return [...(await this.findAll(ids)).values()];
  }

  /** Replaces the CVE's entry, or with null removes it. Returns the entry that there was. */
  async enter(
    transaction: Sql,
    id: string,
    fields: Omit<EnteredCve, 'id' | 'enteredAt'> | null,
  ): Promise<EnteredCve | null> {
    const [before = null] = await readEntries(transaction, [id]);
    if (!before && !fields) return null;
    const enteredAt = before?.enteredAt ?? this.clock.now().toISOString();
    await transaction.query(
      `INSERT INTO cve_overlay AS held (cve_key, body) VALUES ($1, $2)
       ON CONFLICT (cve_key) DO UPDATE SET body = $2, version = held.version + 1`,
      [cveKey(id), fields && JSON.stringify({ ...fields, id, enteredAt })],
    );
    return before;
  }
}

async function readEntries(sql: Sql, ids: readonly string[] | null): Promise<EnteredCve[]> {
  if (ids?.length === 0) return [];
  const rows = await sql.query<{ body: string }>(
    'SELECT body FROM cve_overlay WHERE body IS NOT NULL AND ($1::bigint[] IS NULL OR cve_key = ANY($1))',
    [ids?.map(cveKey) ?? null],
  );
  return rows.map(({ body }) => JSON.parse(body) as EnteredCve);
}
