import { groupByEach } from '@trisage/collections';
import { type Asset, digestOf } from '@trisage/finding-model';
import type { ScannedAsset } from '@trisage/scanner-parsers';
import { quoted } from '@trisage/text-streams';
import type { SourceFinding, SourceScan } from './source';

export interface PlaceOptions {
  /** Replaces every scan's own. */
  scope?: string;
  /** The names of images and projects, by the names of their scans. */
  assets?: ReadonlyMap<string, string>;
}

export interface PlacedFinding extends SourceFinding {
  asset: ScannedAsset;
  /** The same in every run, and for the copies that several uploads made of one item. */
  key: string;
}

export interface PlacedScan extends SourceScan {
  findings: PlacedFinding[];
  /** Nothing says what was scanned, so the report is taken to name nothing. */
  isAssetAssumed: boolean;
}

/** Gives every finding the asset and the scope that its next report will have. */
export function placeFindings(
  scans: readonly SourceScan[],
  stored: readonly Asset[],
  options: PlaceOptions,
): PlacedScan[] {
  const names = new Set(scans.map(({ name }) => name));
  for (const name of options.assets?.keys() ?? [])
    if (!names.has(name))
      throw new Error(`No scan is called ${quoted(name)}. A dry run lists them. Nothing was stored.`);
  const bySource = groupByEach(
    stored,
    ({ latestScans }) => new Set(Object.keys(latestScans).map((source) => source.split('\n')[0])),
  );

  return scans.map((scan) => {
    const { scanner, tool } = scan;
    const scope = options.scope ?? scan.scope;
    const given = options.assets?.get(scan.name);
    const isImage = (scanner === 'trivy' || scanner === 'grype') && !given?.includes('://');
    const chosen = given === undefined ? null : namedAsset(isImage ? 'image' : 'project', given);
    // An upload that has come already shows what the reports name, unless other pipelines share its scope.
    const [known, other] = (scope === scan.scope && bySource.get(`${scanner}/${tool ?? ''}/${scope}`)) || [];
    const usual = known && !other ? namedAsset(known.kind, known.name) : null;
    const findings = scan.findings.map((one) => {
      const { rule, location, hit, installedVersion } = one.finding;
      const own = one.asset ?? usual ?? namedAsset('project', scan.defaultAsset);
      return {
        ...one,
        asset: chosen && own.kind !== 'host' ? { ...chosen, attributes: own.attributes } : own,
        key: digestOf([scan.name, scanner, tool, scope, rule, location, hit?.line, installedVersion]),
      };
    });
    const isAssetAssumed = !chosen && !usual && scan.findings.some(({ asset }) => !asset);
    return { ...scan, scope, findings, isAssetAssumed };
  });
}

export function namedAsset(kind: ScannedAsset['kind'], name: string): ScannedAsset {
  return { kind, name, aliases: [], addresses: [], os: null, attributes: {} };
}
