import { getOrCreate, latestOf } from '@trisage/collections';
import { checkLimit } from '@trisage/text-streams';
import type { AssetCoverage, Extent, ReportEvent, ScannedAsset, ScannerFinding } from '../types';
import { statedExtent } from './extent';
import { fixedKey } from './fixed-key';
import { asOneItem } from './package-finding';
import { type StatedSuppression, withSuppression } from './report-suppression';
import { type Shortfall, SHORTFALLS } from './shortfalls';
import { jointToolName } from './texts';
import { Warnings } from './warnings';

/** What a report says has become of an item. Null for one that is open. */
export type ItemStatus = 'fixed' | StatedSuppression | null;

const BATCH_SIZE = 1000;

/** Passes findings on as they come, and holds the assets back, since only a list's end shows whether it is whole. */
export class ReportBuilder {
  readonly warnings = new Warnings();
  readonly tools = new Set<string | null>();
  private readonly events: ReportEvent[] = [];
  private readonly assets = new Map<string, AssetCoverage>();
  private readonly fixed = new Map<string, Set<string>>();
  private readonly shortfalls = new Set<Shortfall>();
  private isIncomplete = false;
  private isUnproven = false;

  get assetCount(): number {
    return this.assets.size;
  }

  covers(key: string): boolean {
    return this.assets.has(key);
  }

  cover(key: string, asset: ScannedAsset, stated: Partial<Omit<AssetCoverage, 'asset'>> = {}): void {
    this.assets.set(key, { asset, scannedAt: null, reachable: true, credentials: null, ...stated });
    checkLimit('assets', this.assets.size);
  }

  /** Takes the findings that are made of one item of the report. */
  add(findings: readonly ScannerFinding[], line: number, status: ItemStatus = null): void {
    if (status === 'fixed') {
      for (const finding of findings)
        getOrCreate(this.fixed, finding.assetKey, () => new Set()).add(fixedKey(finding.rule, finding));
      return this.warnings.add('Items left out as fixed', line);
    }
    if (findings[0]?.detection?.unrated) this.warnings.add('Findings with no rating of their own', line);
    for (const finding of asOneItem(findings))
      this.events.push({ type: 'finding', finding: withSuppression(finding, status) });
  }

  /** The report then closes only what it calls fixed. */
  markIncomplete(shortfall?: Shortfall): void {
    this.isIncomplete = true;
    if (shortfall) this.warnOf(shortfall);
  }

  /** What the report leaves out is then in doubt, unless its uploader says that it is complete. */
  markUnproven(): void {
    this.isUnproven = true;
  }

  warnOf(shortfall: Shortfall): void {
    this.shortfalls.add(shortfall);
  }

  /** The findings since the last call. */
  take(): ReportEvent[] {
    return this.events.splice(0);
  }

  *end(): Iterable<ReportEvent[]> {
    for (const [key, { extent, ...coverage }] of this.assets) {
      const stated = statedExtent({ ...extent, ...this.limitsOf(key, extent) });
      this.events.push({ type: 'asset', key, coverage: { ...coverage, ...stated } });
    }
    const events = this.take();
    for (let at = 0; at < events.length; at += BATCH_SIZE) yield events.slice(at, at + BATCH_SIZE);
    const scannedAt = latestOf([...this.assets.values()].map((coverage) => coverage.scannedAt));
    yield [
      { type: 'report', facts: { scannedAt, tool: jointToolName(this.tools) } },
      ...[...this.shortfalls].map((one): ReportEvent => ({ type: 'warning', message: SHORTFALLS[one] })),
      ...this.warnings.toEvents(),
    ];
  }

  private limitsOf(key: string, extent: Extent = {}): Extent {
    const called = this.fixed.get(key);
    const fixed = called && [...called].sort();
    if (this.isIncomplete || extent.isIncomplete) return { isIncomplete: true, isUnproven: undefined, fixed };
    return this.isUnproven || extent.isUnproven ? { isUnproven: true, fixed } : {};
  }
}
