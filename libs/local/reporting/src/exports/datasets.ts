import { Injectable } from '@nestjs/common';
import { inBatches } from '@trisage/collections';
import type { FindingView, FixView } from '@trisage/finding-model';
import { CveList, type CveRow } from '@trisage/local/cves';
import { type AssetView, Estate } from '@trisage/local/estate';
import { AuditLog, type AuditRecord, type Caller } from '@trisage/local/identity';
import { type TriageItem, TriageList } from '@trisage/local/triage';
import type { Page } from '@trisage/server/http';
import { Clock } from '@trisage/server/platform';
import { BATCH, mapped, pagesOf, within } from './batches';
import {
  ASSET_COLUMNS,
  AUDIT_COLUMNS,
  CVE_COLUMNS,
  FINDING_COLUMNS,
  FIX_COLUMNS,
  TRIAGE_COLUMNS,
} from './columns';
import type { Dataset } from './export-file';
import {
  type AssetsExportQuery,
  type AuditExportQuery,
  type CvesExportQuery,
  type FindingsExportQuery,
  type FixesExportQuery,
  MOST_CVES,
  MOST_ROWS,
  type TriageExportQuery,
} from './export.dto';

/** What each export holds. Rows are read as the client takes them, with no transaction held open. */
@Injectable()
export class Datasets {
  constructor(
    private readonly estate: Estate,
    private readonly clock: Clock,
    private readonly auditLog: AuditLog,
    private readonly cveList: CveList,
    private readonly triageList: TriageList,
  ) {}

  /** The highest scores first, so that a cut loses the least. */
  async cves(query: CvesExportQuery): Promise<Dataset<CveRow>> {
    const cut = { ...query, limit: Math.min(query.limit ?? MOST_CVES, MOST_CVES) };
    const { total, ids } = await this.cveList.match({ ...cut, sort: 'remedio' });
    const batches = mapped(inBatches(ids, BATCH), (batch) => this.cveList.rowsOf(batch));
    return { ...heading('cves', total, cut), columns: CVE_COLUMNS, batches };
  }

  async findings(caller: Caller, query: FindingsExportQuery): Promise<Dataset<FindingView>> {
    const { limit = MOST_ROWS, offset = 0 } = query;
    const { findings } = this.estate.read(caller.scope);
    const ids = await findings.rankedIds(query);
    const batches = mapped(inBatches(ids.slice(offset, offset + limit), BATCH), async (batch) =>
      findings.viewsOf(await findings.byIds(batch)),
    );
    return { ...heading('findings', ids.length, query), columns: FINDING_COLUMNS, batches };
  }

  async fixes(caller: Caller, { format, ...query }: FixesExportQuery): Promise<Dataset<FixView>> {
    const { total, fixes } = await this.estate
      .read(caller.scope)
      .fixes.page({ ...query, limit: query.limit ?? MOST_ROWS });
    return { ...heading('fixes', total, query), columns: FIX_COLUMNS, batches: inBatches(fixes, BATCH) };
  }

  async assets(caller: Caller, query: AssetsExportQuery): Promise<Dataset<AssetView>> {
    const { total, assets } = await this.estate
      .read(caller.scope)
      .assets.page({ ...query, limit: query.limit ?? MOST_ROWS });
    return { ...heading('assets', total, query), columns: ASSET_COLUMNS, batches: inBatches(assets, BATCH) };
  }

  async triage(caller: Caller, query: TriageExportQuery): Promise<Dataset<TriageItem>> {
    const { total } = await this.triageList.page(caller, { ...query, limit: 1 });
    const batches = within(this.triageList.all(caller, query), query);
    return { ...heading('triage', total, query), key: 'items', columns: TRIAGE_COLUMNS, batches };
  }

  async audit(query: AuditExportQuery): Promise<Dataset<AuditRecord>> {
    // The newest entry comes first, so one made meanwhile would shift every later page.
    const now = this.clock.now().toISOString();
    const filter = { ...query, to: query.to !== undefined && query.to < now ? query.to : now };
    const { total } = await this.auditLog.list({ ...filter, limit: 1 });
    const batches = mapped(
      pagesOf(total, query),
      async (page) => (await this.auditLog.list({ ...filter, ...page })).entries,
    );
    return { ...heading('audit', total, query), key: 'entries', columns: AUDIT_COLUMNS, batches };
  }
}

function heading(
  name: string,
  total: number,
  { limit = MOST_ROWS, offset = 0 }: Page,
): Omit<Dataset<never>, 'columns' | 'batches'> {
  return { name, key: name, total, truncated: offset + limit < total };
}
