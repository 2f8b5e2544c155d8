import { getOrCreate } from '@trisage/collections';
import { asArray, asObject, type JsonObject, type JsonPath } from '@trisage/text-streams';
import type { DocumentReader } from '../../common/json-documents';
import type { Warnings } from '../../common/warnings';
import type { ReportEvent } from '../../types';
import { type FinishedRun, type LogSize, SarifRun } from './run';

const LISTS: readonly unknown[] = ['results', 'artifacts'];

/** One SARIF document: hands each field to its run. */
export class SarifLog implements DocumentReader {
  private readonly runs = new Map<unknown, SarifRun>();
  private hasRuns = false;

  constructor(
    private readonly onRun: (run: FinishedRun) => void,
    private readonly warnings: Warnings,
    private readonly size: LogSize,
  ) {}

  open(path: JsonPath, kind: 'object' | 'array'): boolean {
    const [field, index, runField] = path;
    if (field !== 'runs') return false;
    this.hasRuns = true;
    if (runField === 'results') this.runAt(index).listsResults = true;
    if (kind === 'object') return path.length === 2;
    return path.length === 1 || (path.length === 3 && LISTS.includes(runField));
  }

  read([field, index, runField]: JsonPath, value: unknown, line: number): ReportEvent[] {
    if (field !== 'runs') return [];
    this.hasRuns = true;
    const whole = asObject(value);
    if (runField !== undefined) this.runAt(index).read(runField, value, line);
    else if (whole) this.readWhole(whole, line);
    else if (value !== null) this.warnings.add('Runs skipped for not being objects', line);
    return [];
  }

  end(): ReportEvent[] | null {
    const indexes = [...this.runs.keys()].sort((a, b) => Number(a) - Number(b));
    for (const index of indexes) this.onRun(this.runAt(index).end());
    return this.hasRuns ? [] : null;
  }

  // PowerShell writes a list of one as the element alone.
  private readWhole(fields: JsonObject, line: number): void {
    const run = this.runAt(0);
    run.listsResults = Array.isArray(fields['results']);
    for (const [field, value] of Object.entries(fields))
      for (const part of LISTS.includes(field) ? asArray(value) : [value]) run.read(field, part, line);
  }

  private runAt(index: unknown): SarifRun {
    return getOrCreate(this.runs, index, () => new SarifRun(this.warnings, this.size));
  }
}
