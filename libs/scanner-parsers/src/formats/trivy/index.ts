import { latestOf } from '@trisage/collections';
import { InputError, type JsonItem, type JsonPath, readJson } from '@trisage/text-streams';
import { parserByHead } from '../../common/either-layout';
import { Warnings } from '../../common/warnings';
import type { ReportEvent, ScannerFormat } from '../../types';
import { isFindingList } from './findings';
import { operator } from './operator';
import { RESOURCE_LISTS, TrivyScan } from './scan';
import { MODIFIED } from './suppressions';

const SIGNATURES = [
  [/"SchemaVersion"\s*:\s*"?\d"?\s*[,}]/, /"(?:ArtifactName|ArtifactType|Results|CreatedAt)"\s*:/],
  [/"ArtifactName"\s*:/, /"ArtifactType"\s*:/],
  [/"Target"\s*:\s*"/, /"(?:Vulnerabilities|Misconfigurations|Secrets|Class)"\s*:/],
  [/\[\s*\{\s*"Target"\s*:\s*"[^"]*",\s*"Type"\s*:/],
  [/"RelatedResources"\s*:/, /"Title"\s*:/, /"Results"\s*:\s*\[\s*\{\s*"ID"/],
  [/"VulnerabilityID"\s*:/, /"PkgName"\s*:/],
  [
    /^[ \t]*\{\s*(?:"SchemaVersion"\s*:\s*\d,\s*)?"ClusterName"\s*:\s*"[^"]*"\s*(?:\}|,\s*"(?:Resources|Findings|Vulnerabilities|Misconfigurations)")/m,
  ],
];

const SCAN_FIELDS: readonly unknown[] = [
  'SchemaVersion',
  'CreatedAt',
  'ArtifactName',
  'ArtifactType',
  'Metadata',
  'Results',
];

export const trivy: ScannerFormat = {
  id: 'trivy',
  name: 'Trivy JSON',
  extensions: ['.json'],
  detect: (head) =>
    !/^\s*</.test(head) &&
    (SIGNATURES.some((all) => all.every((signature) => signature.test(head))) || operator.detect(head)),
  parse: parserByHead((head) => (operator.detect(head) ? operator.parse : readScans)),
};

async function* readScans(text: AsyncIterable<string>): AsyncIterable<ReportEvent[]> {
  const reader = new TrivyReader();
  for await (const items of readJson(text, reader)) yield reader.read(items);
  yield reader.end();
}

/**
 * A top-level array holds either results (before schema 2) or whole scans (joined with `jq -s`).
 * Both are given the paths of one schema 2 scan.
 */
function locate(path: JsonPath, document: number): { key: string; path: JsonPath } {
  const [first, field] = path;
  if (typeof first !== 'number') return { key: `${document}`, path };
  return SCAN_FIELDS.includes(field)
    ? { key: `${document}.${first}`, path: path.slice(1) }
    : { key: `${document}`, path: ['Results', ...path] };
}

// One result can be most of a large file, so its lists are walked. Kubernetes resources are read one by one.
function isWalked(path: JsonPath, kind: 'object' | 'array'): boolean {
  const [field, , list] = path;
  if (path.length === 0) return true;
  if (path.length === 2) return field === 'Results' && kind === 'object';
  // PowerShell writes a list of one as the element alone, which is then read whole.
  if (kind === 'object') return false;
  if (path.length === 1) return field === 'Results' || RESOURCE_LISTS.includes(field);
  return path.length === 3 && (list === 'Packages' || list === MODIFIED || isFindingList(list));
}

class TrivyReader {
  private readonly events: ReportEvent[] = [];
  private readonly warnings = new Warnings();
  private scan: TrivyScan | null = null;
  private sawReport = false;
  private scannedAt: string | null = null;
  private readonly withResults = new Set<string>();

  readonly open = (fullPath: JsonPath, kind: 'object' | 'array', document: number): boolean => {
    const { key, path } = locate(fullPath, document);
    if (path[0] === 'Results') this.withResults.add(key);
    return isWalked(path, kind);
  };

  read(items: JsonItem[]): ReportEvent[] {
    for (const { path: fullPath, value, line, document } of items) {
      const { key, path } = locate(fullPath, document);
      if (this.scan?.key !== key) {
        this.endScan();
        this.scan = new TrivyScan(key, (event) => this.events.push(event), this.warnings);
      }
      this.scan.read(path, value, line);
    }
    return this.events.splice(0);
  }

  end(): ReportEvent[] {
    this.endScan();
    // An empty array, with no scan at all, is how old versions report a clean one.
    if (this.scan && !this.sawReport) throw new InputError('the file is JSON, but not a Trivy report');
    const report: ReportEvent = { type: 'report', facts: { scannedAt: this.scannedAt } };
    return [...this.events, report, ...this.warnings.toEvents()];
  }

  private endScan(): void {
    if (!this.scan?.end(this.withResults.has(this.scan.key))) return;
    this.sawReport = true;
    this.scannedAt = latestOf([this.scannedAt, this.scan.scannedAt]);
  }
}
