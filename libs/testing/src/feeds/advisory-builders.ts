import { toCsv } from './csv';
import { DEFAULT_DAY } from './defaults';

export interface OsvValues {
  id: string;
  aliases?: string[];
  upstream?: string[];
  related?: string[];
  modified?: string;
  withdrawn?: string;
}

export function osvRecord(values: OsvValues): object {
  return { schema_version: '1.7.0', modified: `${DEFAULT_DAY}T00:00:00Z`, ...values, details: 'A flaw.' };
}

/** From names by id, such as `CWE-79`. As published, each row has one more cell than the header. */
export function cweCsv(names: Record<string, string>): string {
  return toCsv([
    ['CWE-ID', 'Name', 'Weakness Abstraction', 'Status'],
    ...Object.entries(names).map(([id, name]) => [id.replace('CWE-', ''), name, 'Base', 'Stable', '']),
  ]);
}
