import { latestOf } from '@trisage/collections';
import {
  asInstant,
  asObject,
  asText,
  checkLimit,
  InputError,
  type JsonItem,
  readJson,
} from '@trisage/text-streams';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import { Warnings } from '../../common/warnings';
import type { AssetCoverage, ReportEvent, ScannerFormat } from '../../types';
import { toFinding } from './finding';
import { type NucleiResult, readResult } from './result';
import { type Target, targetOf } from './target';

const SIGNATURES = [
  ['template-id', 'info'],
  ['templateID', 'info'],
  ['template_id', 'info'],
  ['matched-at', 'info'],
  ['template', 'matched', 'type'],
];

export const nuclei: ScannerFormat = {
  id: 'nuclei',
  name: 'Nuclei JSON',
  extensions: ['.jsonl', '.json'],
  detect: (head) => !/^\s*</.test(head) && matchesAnySignature(jsonOutline(head), SIGNATURES),
  async *parse(text) {
    const reader = new NucleiReader();
    for await (const items of readJson(text, { open: (path, kind) => kind === 'array' && path.length < 2 }))
      yield items.flatMap((item) => reader.read(item));
    yield reader.end();
  },
};

class NucleiReader {
  private readonly warnings = new Warnings();
  private readonly assets = new Map<string, AssetCoverage>();
  /** For each asset, the templates that ran to their end. */
  private readonly templates = new Map<string, Set<string>>();
  private listsMisses = false;
  private sawRecord = false;
  private scannedAt: string | null = null;

  read({ value, line }: JsonItem): ReportEvent | [] {
    this.sawRecord = true;
    const record = asObject(value);
    // `-stats -jsonl` writes progress among the results.
    if (record && 'percent' in record && 'templates' in record) return [];
    const result = record && readResult(record);
    if (!result) return this.warnings.skip('Results skipped for naming no template', line);
    const target = targetOf(result);
    // With `-matcher-status`, templates that did not match are listed too.
    const matched = ![false, 'false'].some((no) => result.record['matcher-status'] === no);
    this.cover(target, result, matched || !asText(result.record['error']));
    this.listsMisses ||= !matched;
    if (!matched) return [];
    if (result.severity === null) this.warnings.add('Results with no rating', line);
    return { type: 'finding', finding: toFinding(result, target) };
  }

  end(): ReportEvent[] {
    if (this.sawRecord && this.assets.size === 0)
      throw new InputError('the file is JSON, but not a Nuclei report');
    for (const [key, coverage] of this.listsMisses ? this.assets : [])
      coverage.extent = { rules: [...(this.templates.get(key) ?? [])] };
    return [
      ...[...this.assets].map(([key, coverage]): ReportEvent => ({ type: 'asset', key, coverage })),
      { type: 'report', facts: { scannedAt: this.scannedAt } },
      ...this.warnings.toEvents(),
    ];
  }

  private cover({ key, asset }: Target, { record, templateId }: NucleiResult, reached: boolean): void {
    const scannedAt = asInstant(record['timestamp']);
    const coverage = this.assets.get(key) ?? { asset, scannedAt, reachable: reached, credentials: null };
    checkLimit('assets', this.assets.set(key, coverage).size);
    coverage.reachable ||= reached;
    const ran = this.templates.get(key) ?? new Set();
    this.templates.set(key, reached ? ran.add(templateId) : ran);
    for (const address of asset.addresses)
      if (!coverage.asset.addresses.includes(address))
        checkLimit('assetNames', coverage.asset.addresses.push(address));
    coverage.scannedAt = latestOf([coverage.scannedAt, scannedAt]);
    this.scannedAt = latestOf([this.scannedAt, scannedAt]);
  }
}
