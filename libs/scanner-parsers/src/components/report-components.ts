import { getOrCreate } from '@trisage/collections';
import type { FormatId, ListedComponents, ParseEvent } from '../types';
import { ComponentList } from './component-list';

/** Their findings name installed packages, so a report without any says that none of those is left. */
const PACKAGE_SCANNERS: readonly FormatId[] = ['trivy', 'grype', 'osv'];

/** Gathers each asset's components from a report's events: those that it lists, and those that its findings name. */
export class ReportComponents {
  private readonly assets = new Map<string, { list: ComponentList; stated?: ListedComponents }>();
  private namesPackages = false;

  add(event: ParseEvent): void {
    if (event.type === 'format') this.namesPackages = PACKAGE_SCANNERS.includes(event.format);
    else if (event.type === 'components') {
      const asset = this.assetOf(event.key);
      asset.stated = { ...event.list, components: [] };
      // Its reader has judged that already.
      asset.list.coversSources = true;
      for (const component of event.list.components) asset.list.put(component);
    } else if (this.namesPackages && event.type === 'asset') this.assetOf(event.key);
    else if (this.namesPackages && (event.type === 'finding' || event.type === 'suppressed')) {
      const { assetKey, package: named, installedVersion: version } = event.finding;
      // OSV-Scanner gives the advisory's package URL, which has no version.
      const purl = named?.purl?.includes('@') ? named.purl : null;
      if (named && version) this.assetOf(assetKey).list.add({ ...named, purl, version });
    }
  }

  of(key: string): ListedComponents | undefined {
    const asset = this.assets.get(key);
    if (!asset) return undefined;
    const { isWhole = false, isScanned = true, skipped = [] } = asset.stated ?? {};
    return { isWhole, isScanned, skipped, components: asset.list.toList().components };
  }

  private assetOf(key: string): { list: ComponentList; stated?: ListedComponents } {
    return getOrCreate(this.assets, key, () => ({ list: new ComponentList() }));
  }
}
