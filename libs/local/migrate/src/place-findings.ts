import { distinct, groupBy } from '@trisage/collections';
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
  /** It is entered by hand, so no scan meets or closes it. */
  isManual: boolean;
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
  const bySource = groupBy(
    stored.flatMap((asset) => Object.keys(asset.latestScans).map((source) => ({ asset, source }))),
    ({ source }) => source.replace(/\/[^/]*/, '').split('\n')[0],
  );

  return scans.map((scan) => {
    const { scanner, tool } = scan;
    const isManual = scanner === 'manual';
    const scope = isManual ? scan.scope : (options.scope ?? scan.scope);
    const given = options.assets?.get(scan.name);
    const isImage = (scanner === 'trivy' || scanner === 'grype') && !given?.includes('://');
    // An upload that has come already shows what the reports name, unless other pipelines share its scope.
    const [known, other] = distinct(
      (bySource.get(`${scanner}/${scope}`) ?? [])
        .filter(({ source }) => source.split('/')[1]?.includes(tool ?? ''))
        .map(({ asset }) => asset),
    );
    const isOfOneAsset = new Set(scan.findings.map(({ likelyAsset }) => likelyAsset?.name)).size === 1;
    const usual =
      known && !other && scope === scan.scope && isOfOneAsset ? namedAsset(known.kind, known.name) : null;
    const assetOf = ({ asset, likelyAsset }: SourceFinding): ScannedAsset => {
      const own = asset?.name
        ? asset
        : (usual ?? likelyAsset ?? namedAsset(asset?.kind ?? 'project', scan.defaultAsset));
      if (given === undefined || (asset?.name && (asset.kind === 'host' || asset.kind === 'site')))
        return own;
      return { ...namedAsset(isImage ? 'image' : own.kind, given), attributes: own.attributes };
    };
    const findings = scan.findings.map((one) => {
      const { rule, location, hit, installedVersion } = one.finding;
      return {
        ...one,
        asset: assetOf(one),
        key: digestOf(
          isManual
            ? [one.label, location]
            : [scan.name, scanner, tool, scope, rule, location, hit?.line, installedVersion],
        ),
        isManual,
      };
    });
    const isAssetAssumed =
      !isManual && given === undefined && !usual && scan.findings.some(({ asset }) => !asset?.name);
    return { ...scan, scope, findings, isAssetAssumed };
  });
}

export function namedAsset(kind: ScannedAsset['kind'], name: string): ScannedAsset {
  return { kind, name, aliases: [], addresses: [], os: null, attributes: {} };
}
