import type { FindingView, FixView } from '@trisage/finding-model';
import type { CveRow } from '@trisage/local/cves';
import type { AssetView } from '@trisage/local/estate';
import type { AuditRecord } from '@trisage/local/identity';
import type { TriageItem } from '@trisage/local/triage';
import { BANDS, CONTEXT_FIELDS } from '@trisage/tris-scoring';
import type { CsvColumns } from './export-file';

function fields<Row>(...names: (keyof Row & string)[]): CsvColumns<Row> {
  return Object.fromEntries(names.map((name) => [name, (row: Row) => row[name]]));
}

export const FINDING_COLUMNS: CsvColumns<FindingView> = {
  ...fields<FindingView>(
    'id',
    'band',
    'score',
    'state',
    'asset',
    'location',
    'title',
    'cveIds',
    'severity',
    'isKev',
  ),
  ...fields<FindingView>(
    'reasoning',
    'fix',
    'package',
    'installedVersion',
    'dueAt',
    'dueRule',
    'owner',
    'assignee',
  ),
  ...fields<FindingView>('ticket', 'firstSeen', 'lastSeen', 'fixedAt', 'scanners', 'rule'),
  decisionReason: ({ decision }) => decision?.reason,
  decisionExpiresAt: ({ decision }) => decision?.expiresAt,
  overriddenBy: ({ override }) => override?.by,
  overrideReason: ({ override }) => override?.reason,
  computedBand: ({ override, band }) => override?.computedBand ?? band,
  line: ({ line }) => line,
};

export const FIX_COLUMNS: CsvColumns<FixView> = {
  ...fields<FixView>('action', 'band', 'score', 'findings', 'riskShare', 'dueAt', 'owners', 'assets'),
  ...fields<FixView>('worstCve', 'why', 'cveIds', 'package', 'fixedVersion', 'detail'),
};

/** The context has the inventory's column names. */
export const ASSET_COLUMNS: CsvColumns<AssetView> = {
  ...fields<AssetView>('id', 'name', 'kind', 'addresses', 'aliases', 'os', 'owner'),
  tags: ({ tags }) => tags.join(', '),
  ...fields<AssetView>('riskScore', 'band', 'openFindings'),
  ...Object.fromEntries(BANDS.map((band) => [band, ({ bands }: AssetView) => bands[band]])),
  ...Object.fromEntries(
    (Object.keys(CONTEXT_FIELDS) as (keyof typeof CONTEXT_FIELDS)[]).map((field) => [
      field,
      ({ context }: AssetView) => context[field],
    ]),
  ),
  ...fields<AssetView>('lastScanAt', 'lastCredentialedScanAt', 'retiredAt'),
};

export const AUDIT_COLUMNS = fields<AuditRecord>(
  'id',
  'at',
  'actor',
  'action',
  'subject',
  'before',
  'after',
  'reason',
);

export const CVE_COLUMNS: CsvColumns<CveRow> = {
  ...fields<CveRow>(
    'id',
    'title',
    'band',
    'remedioScore',
    'severity',
    'cvssScore',
    'epssScore',
    'epssPercentile',
  ),
  ...fields<CveRow>(
    'isKev',
    'hasPublicPoc',
    'ransomwareSignal',
    'wormable',
    'publishedAt',
    'status',
    'source',
  ),
  reportedExploitedBy: ({ exploitedReports }) => exploitedReports.map(({ source }) => source).join(', '),
};

export const TRIAGE_COLUMNS: CsvColumns<TriageItem> = {
  ...fields<TriageItem>('id', 'cveId'),
  title: ({ cve }) => cve?.title,
  ...fields<TriageItem>(
    'state',
    'priority',
    'score',
    'assignee',
    'dueDate',
    'overdue',
    'openFindings',
    'notes',
  ),
  ...fields<TriageItem>('createdAt', 'updatedAt', 'resolvedAt'),
};
