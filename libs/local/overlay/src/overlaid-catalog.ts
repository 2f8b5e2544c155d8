import { cveKey } from '@trisage/cve-model';
import { Catalog, type CveIntel } from '@trisage/server/catalog';
import { queryOne, type Sql } from '@trisage/server/platform';
import type { Signals } from '@trisage/tris-scoring';
import { type EnteredCve, overlayIntel, overlaySignals } from './entered-cve';
import { type ExploitedMark, readMarks, saveMark } from './exploited-marks';
import { isMarked, readPrivateReports, withReports } from './private-reports';

export const USER_TABLES = ['cve_overlay', 'cve_mark'];

/**
 * The catalog with what is private to this install laid over it: the CVEs that users entered or marked as
 * exploited, and VulnCheck's list. No stored score and no plain `Catalog` sees those.
 */
export class OverlaidCatalog extends Catalog {
  /** In the order of the ids. */
  override async findAll(ids: readonly string[]): Promise<Map<string, CveIntel>> {
    const found = await super.findAll(ids);
    const entries = await readEntries(this.database, ids);
    const reports = await readPrivateReports(this, this.database, ids);
    if (entries.length + reports.size === 0) return found;

    const usersIds = [
      ...entries.map(({ id }) => id),
      ...[...reports].flatMap(([id, of]) => (isMarked(of) ? id : [])),
    ];
    for (const blank of await this.blanks(usersIds.filter((id) => !found.has(id))))
      found.set(blank.record.id, blank);
    for (const entered of entries) update(found, entered.id, (intel) => overlayIntel(intel, entered));
    for (const [id, added] of reports)
      update(found, id, (intel) => ({ ...intel, signals: withReports(intel.signals, added) }));
    return new Map(ids.flatMap((id) => (found.has(id) ? [[id, found.get(id) as CveIntel]] : [])));
  }

  /** For a CVE with no record: what is known of it, if a list reports it as exploited. */
  async findListedOnly(id: string): Promise<CveIntel | null> {
    const signals = (await this.signalsOf([id])).get(id);
    const [blank] = signals?.exploitedReports?.length ? await this.blanks([id]) : [];
    return blank && signals ? { ...blank, signals } : null;
  }

  override async signalsOf(ids: Iterable<string>): Promise<Map<string, Signals>> {
    const signals = await super.signalsOf(ids);
    const wanted = [...signals.keys()];
    for (const entered of await readEntries(this.database, wanted))
      update(signals, entered.id, (known) => overlaySignals(known, entered));
    for (const [id, added] of await readPrivateReports(this, this.database, wanted))
      update(signals, id, (known) => withReports(known, added));
    return signals;
  }

  override async revision(): Promise<number> {
    const { edits } = await queryOne<{ edits: number }>(
      this.database,
      `SELECT (SELECT coalesce(sum(version), 0) FROM cve_overlay) + (SELECT coalesce(sum(version), 0) FROM cve_mark) AS edits`,
    );
    return (await super.revision()) + edits;
  }

  /** Grows whenever an entry is made, changed or removed. */
  async entriesRevision(): Promise<number> {
    const query = 'SELECT coalesce(sum(version), 0) AS edits FROM cve_overlay';
    return (await queryOne<{ edits: number }>(this.database, query)).edits;
  }

  /** In order of id. */
  entries(sql: Sql = this.database): Promise<EnteredCve[]> {
    return readEntries(sql, null);
  }

  /** Every CVE that has an entry or a mark. */
  async entered(): Promise<CveIntel[]> {
    const entered = (await this.entries()).map(({ id }) => id);
    const marked = (await this.marks()).map(({ cveId }) => cveId);
    return [...(await this.findAll([...new Set([...entered, ...marked])])).values()];
  }

  /** Every CVE for which an answer can differ from the plain catalog's. */
  async overlaidIds(): Promise<string[]> {
    const entered = (await this.entries()).map(({ id }) => id);
    const marked = (await this.marks()).map(({ cveId }) => cveId);
    return [...new Set([...entered, ...marked, ...(await this.listedBy('vulncheck', null)).keys()])];
  }

  /** The scoring input of the CVEs in VulnCheck's list, whose stored scores leave it out. */
  async privatelyListed(): Promise<Map<string, Signals>> {
    return this.signalsOf((await this.listedBy('vulncheck', null)).keys());
  }

  /** The users' marks on the given CVEs, or on all. */
  marks(ids: readonly string[] | null = null, sql: Sql = this.database): Promise<ExploitedMark[]> {
    return readMarks(sql, ids);
  }

  /** Replaces the CVE's mark, or with null removes it. */
  mark(transaction: Sql, id: string, mark: ExploitedMark | null): Promise<void> {
    return saveMark(transaction, id, mark);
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

function update<T>(byId: Map<string, T>, id: string, change: (held: T) => T): void {
  const held = byId.get(id);
  if (held) byId.set(id, change(held));
}

async function readEntries(sql: Sql, ids: readonly string[] | null): Promise<EnteredCve[]> {
  if (ids?.length === 0) return [];
  const rows = await sql.query<{ body: string }>(
    'SELECT body FROM cve_overlay WHERE body IS NOT NULL AND ($1::bigint[] IS NULL OR cve_key = ANY($1)) ORDER BY cve_key',
    [ids?.map(cveKey) ?? null],
  );
  return rows.map(({ body }) => JSON.parse(body) as EnteredCve);
}
