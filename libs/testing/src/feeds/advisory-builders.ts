import { toCsv } from './csv';
import { DEFAULT_DAY } from './defaults';

export interface OsvValues {
  id: string;
  aliases?: string[];
  upstream?: string[];
  related?: string[];
  modified?: string;
  withdrawn?: string;
  /** Each is an ecosystem, a package, and the version that fixes it, if any. */
  affects?: [string, string, string?][];
}

export function osvRecord({ affects, ...values }: OsvValues): object {
  const affected = affects?.map(([ecosystem, name, fixed]) => ({
    package: { ecosystem, name },
    ranges: [{ type: 'ECOSYSTEM', events: [{ introduced: '0' }, ...(fixed ? [{ fixed }] : [])] }],
  }));
  return {
    schema_version: '1.7.0',
    modified: `${DEFAULT_DAY}T00:00:00Z`,
    affected,
    ...values,
    details: 'A flaw.',
  };
}

/** From names by id, such as `CWE-79`. As published, each row has one more cell than the header. */
export function cweCsv(names: Record<string, string>): string {
  return toCsv([
    ['CWE-ID', 'Name', 'Weakness Abstraction', 'Status'],
    ...Object.entries(names).map(([id, name]) => [id.replace('CWE-', ''), name, 'Base', 'Stable', '']),
  ]);
}
