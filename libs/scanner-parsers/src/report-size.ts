import { getOrCreate } from '@trisage/collections';
import { CHARS_PER_REPEATED_ID, checkLimit } from '@trisage/text-streams';
import { idCountOf } from './common/identifiers';
import type { AssetCoverage, ReportEvent, ScannerFinding } from './types';

/**
 * Holds a report of any format to the limits as it streams by. A format that gathers or multiplies its items
 * before it yields them checks those same limits itself, sooner.
 */
export class ReportSize {
  private readonly assets = new Map<string, { findings: number; ids: number }>();
  private chars = 0;
  private findings = 0;
  private ids = 0;
  private components = 0;

  async *counting(text: AsyncIterable<string>): AsyncIterable<string> {
    for await (const chunk of text) {
      this.chars += chunk.length;
      yield chunk;
    }
  }

  add(events: readonly ReportEvent[]): void {
    for (const event of events) {
      if (event.type === 'finding') this.addFinding(event.finding);
      else if (event.type === 'asset') this.addAsset(event.key, event.coverage);
      else if (event.type === 'components') this.components += event.list.components.length;
    }
    checkLimit('components', this.components);
    checkLimit('assets', this.assets.size);
    checkLimit('findings', this.findings);
    checkLimit('repeatedIds', this.ids - this.chars / CHARS_PER_REPEATED_ID);
  }

  private addFinding(finding: ScannerFinding): void {
    const ids = idCountOf(finding);
    const asset = this.assetOf(finding.assetKey);
    checkLimit('findingIds', ids);
    checkLimit('assetFindings', ++asset.findings);
    checkLimit('assetIds', (asset.ids += ids));
    this.findings++;
    this.ids += ids;
  }

  private addAsset(key: string, { asset, extent }: AssetCoverage): void {
    this.assetOf(key);
    const others = asset.aliases.length + asset.addresses.length;
    checkLimit('assetNames', others);
    this.ids += others + (extent?.failedRules?.length ?? 0);
  }

  private assetOf(key: string): { findings: number; ids: number } {
    return getOrCreate(this.assets, key, () => ({ findings: 0, ids: 0 }));
  }
}
