import { asArray, asObject, at, type JsonPath } from '@trisage/text-streams';
import { newAsset } from '../../common/assets';
import type { DocumentReader } from '../../common/json-documents';
import { fileLocation } from '../../common/locations';
import type { Warnings } from '../../common/warnings';
import { label } from '../../common/texts';
import type { ReportEvent, ScannerFinding } from '../../types';
import { findingsOf } from './package';

/**
 * One run of OSV-Scanner, as one asset with no name. It lists only the lockfiles that have findings, so
 * an asset named after them would drop out of the report once it is clean, and never be closed.
 */
export class OsvScan implements DocumentReader {
  private hasResults = false;
  private image: unknown = null;
  private resultIndex: unknown;
  /** Undefined until the current result's source is read. */
  private path: string | null | undefined;
  private readonly waiting: ScannerFinding[] = [];

  constructor(
    private readonly key: string,
    private readonly warnings: Warnings,
  ) {}

  open(path: JsonPath, kind: 'object' | 'array'): boolean {
    if (path[0] !== 'results') return false;
    this.hasResults = true;
    if (kind === 'object') return path.length === 2 && typeof path[1] === 'number';
    return path.length === 1 || (path.length === 3 && path[2] === 'packages');
  }

  read([field, index, resultField]: JsonPath, value: unknown, line: number): ReportEvent[] {
    if (field === 'image_metadata') this.image = value;
    if (field === 'experimental_generic_findings')
      asArray(value).forEach(() => this.warnings.add('Findings left out for being about no package', line));
    if (field !== 'results') return [];
    this.hasResults = true;

    const earlier = index === this.resultIndex ? [] : this.release();
    if (index !== this.resultIndex) this.path = undefined;
    this.resultIndex = index;
    if (resultField !== undefined) this.readField(resultField, value, line);
    else if (asObject(value))
      for (const name of ['source', 'packages']) this.readField(name, at(value, name), line);
    else if (value !== null) this.warnings.add('Results skipped for not being objects', line);
    return this.path === undefined ? earlier : [...earlier, ...this.release()];
  }

  end(): ReportEvent[] | null {
    if (!this.hasResults) return null;
    const asset = { ...newAsset(this.image ? 'image' : 'project', null), os: label(at(this.image, 'os')) };
    const coverage = { asset, scannedAt: null, reachable: true, credentials: null };
    return [...this.release(), { type: 'asset', key: this.key, coverage }];
  }

  private readField(field: unknown, value: unknown, line: number): void {
    if (field === 'source') this.path = at(value, 'type') === 'os' ? null : label(at(value, 'path'));
    if (field !== 'packages') return;
    for (const entry of asArray(value))
      for (const finding of findingsOf(entry, this.key, (what) => this.warnings.add(what, line)))
        this.waiting.push(finding);
  }

  private release(): ReportEvent[] {
    const path = this.path ? fileLocation(this.path) : null;
    return this.waiting.splice(0).map((finding) => ({
      type: 'finding',
      finding: { ...finding, package: finding.package && { ...finding.package, path } },
    }));
  }
}
