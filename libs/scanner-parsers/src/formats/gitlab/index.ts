import { asInstant, asText, at, type JsonObject } from '@trisage/text-streams';
import { imageAsset, newAsset } from '../../common/assets';
import { jsonListParser, type ListDocument, type ListItem, type ListReader } from '../../common/json-lists';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import { parseWebUrl } from '../../common/locations';
import type { ReportBuilder } from '../../common/report-builder';
import { label, toolName } from '../../common/texts';
import type { Extent, ScannedAsset, ScannerFormat } from '../../types';
import { findingOf } from './vulnerability';

const SIGNATURES = [
  ['vulnerabilities.identifiers.type', 'vulnerabilities.location'],
  ['scan.scanner.id', 'scan.type'],
  ['version', 'vulnerabilities', 'remediations'],
  ['version', 'dependency_files'],
];

export const gitlab: ScannerFormat = {
  id: 'gitlab',
  name: 'GitLab security report',
  extensions: ['.json'],
  detect(head) {
    const outline = jsonOutline(head);
    return (
      matchesAnySignature(outline, SIGNATURES) ||
      [...outline.keys()].sort().join() === 'version,vulnerabilities'
    );
  },
  parse: jsonListParser('a GitLab security report', (report) => new GitLabReader(report)),
};

class GitLabReader implements ListReader {
  /** The last two are long, and are only passed over. */
  readonly lists = ['vulnerabilities', 'dependency_files', 'remediations'];
  private readonly assets = new Map<string, ScannedAsset>();
  /** Stands in for `scan`, which old reports lack. */
  private first: JsonObject | undefined;

  constructor(private readonly report: ReportBuilder) {}

  read(item: JsonObject, { list, line, document }: ListItem): void {
    if (list !== 'vulnerabilities') return;
    this.first ??= item;
    const image = label(at(item, 'location', 'image'));
    const origin = parseWebUrl(label(at(item, 'location', 'hostname')))?.origin;
    const key = `${document.key}\n${image ?? origin ?? ''}`;
    const finding = findingOf(key, item, origin);
    if (!finding) return this.report.warnings.add('Findings skipped for having no id', line);
    if (!this.assets.has(key)) {
      const os = label(at(item, 'location', 'operating_system'));
      const asset = image
        ? { ...imageAsset([image], null), os }
        : newAsset(origin ? 'site' : 'project', origin ?? null);
      this.assets.set(key, asset);
    }
    this.report.add([finding], line);
  }

  endDocument({ key, fields: { scan }, counts }: ListDocument): boolean {
    const hasList = counts.has('vulnerabilities');
    if (!hasList && !at(scan, 'scanner')) return false;
    const type = label(at(scan, 'type') ?? this.first?.['category']);
    // A pipeline has a report for each analyser, and none of them speaks for another.
    const scanner = toolName(at(scan, 'scanner', 'id') ?? at(this.first, 'scanner', 'id'));
    this.report.tools.add([type, scanner].filter(Boolean).join(' '));

    const reachable = hasList && (asText(at(scan, 'status')) ?? 'success') === 'success';
    if (!reachable) this.report.warnOf('failed');
    const scannedAt = asInstant(at(scan, 'end_time') ?? at(scan, 'start_time'));
    const extent: Extent = {
      isIncomplete: at(scan, 'partial_scan') ? true : undefined,
      // In most pipelines it searches only the commits that were pushed.
      isUnproven: type === 'secret_detection' ? true : undefined,
    };
    if (this.assets.size === 0)
      this.assets.set(key, newAsset(type === 'container_scanning' ? 'image' : 'project', null));
    for (const [assetKey, asset] of this.assets)
      this.report.cover(assetKey, asset, { scannedAt, reachable, extent });
    this.assets.clear();
    this.first = undefined;
    return true;
  }
}
