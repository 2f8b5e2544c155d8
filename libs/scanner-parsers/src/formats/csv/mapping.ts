import { nameKey, plainName } from '@trisage/text-streams';
import { shortHash } from '../../common/hits';
import type { CsvField, CsvMapping, CsvStatus } from '../../types';

/** They say what a row's flaw is. A mapping needs at least one. */
export const NAMING_FIELDS = ['title', 'rule', 'cves'] as const;
export const ASSET_FIELDS = ['host', 'address', 'image', 'project'] as const;
/** Together they identify a finding. */
const KEY_FIELDS = [...ASSET_FIELDS, 'port', 'protocol', 'location', 'package', ...NAMING_FIELDS] as const;

export const CSV_FIELDS: readonly CsvField[] = [
  ...KEY_FIELDS,
  'severity',
  'cvssScore',
  'cvssVector',
  'cwes',
  'installedVersion',
  'fixedVersion',
  'description',
  'solution',
  'evidence',
  'firstSeen',
  'status',
];

export const CSV_STATUSES: readonly CsvStatus[] = ['open', 'fixed', 'accepted', 'dismissed'];

const TOOL = 'CSV mapping ';

/** Each mapping is a tool of its own, so it closes only its own findings. */
export function toolOfMapping({ id }: Pick<CsvMapping, 'id'>): string {
  return TOOL + id;
}

/** Null unless a mapping read what the source showed. */
export function mappingIdOf({ scanner, tool }: { scanner: string; tool: string | null }): number | null {
  return scanner === 'csv' && tool?.startsWith(TOOL) ? Number(tool.slice(TOOL.length)) : null;
}

export function keyColumnsOf({ columns }: CsvMapping): string {
  const mapped = KEY_FIELDS.flatMap((field) =>
    columns[field] ? `${field} ${plainName(columns[field])}` : [],
  );
  return shortHash(mapped.join());
}

/** Equal for one word as people type it. */
export function wordKey(word: string): string {
  return nameKey(word.normalize('NFKC')).replace(/\.$/, '');
}
