import { distinct, getOrCreate, groupBy, latestOf } from '@trisage/collections';
import {
  type AssetCoverage,
  type ScannedAsset,
  SEVERITIES,
  type Suppression,
} from '@trisage/scanner-parsers';
import { checkLimit } from '@trisage/text-streams';
import { type Asset, checkNamesAdded, withNamesOf } from '../assets/asset';
import type { AssetDirectory, AssetRef } from '../assets/asset-directory';
import { addressesOf, namesOf } from '../assets/host-names';
import { lineOfTarget } from '../closing/lines';
import { sectionsOf } from '../closing/sections';
import { isGenericFileName } from './file-names';
import { digestOf, type NamedAsset, type PreparedReport } from './prepare-report';
import { checkRivalRules } from './rival-rules';
import { type Scan, type ScannerId, weakestCredentials } from './scan';
import { scopeOn } from './scope-spelling';
import type { Sighting } from './sighting';

const PARTS_PER_STEP = 100;

export interface ReportOptions {
  filename: string;
  /** Names the report's image, site or project, or a host that it leaves unnamed. */
  asset?: string;
  scope?: string;
  /** Replaces the version or tag that the report gives the asset which `asset` names. */
  version?: string;
  /** The uploader knows that it is no page, search or narrower scan, where the report cannot show that. */
  complete?: boolean;
  /** Whose scans it counts as, if not its format's. */
  scanner?: ScannerId;
  /** The time of a report that has none of its own. */
  receivedAt: string;
  /** The decisions that the uploader's role allows, and that the report may therefore make. All, by default. */
  mayDecide?: readonly Suppression['state'][];
}

/** All that one report says about one asset. */
export interface AssetScan {
  asset: Asset;
  scan: Omit<Scan, 'id' | 'mayClose' | 'observationIds'>;
  items: number;
  sightings: () => Sighting[];
  /** The parts of the report that list the asset's components. */
  listing?: NamedAsset[];
  /** More scans of the asset in the same change, such as the matches of the components that a scanner lists. */
  further?: Pick<AssetScan, 'scan' | 'sightings'>[];
}

/** Gives every covered asset a name to be found by. */
export function nameAssets(
  report: PreparedReport,
  options: Pick<ReportOptions, 'filename' | 'asset' | 'scope' | 'version' | 'complete'>,
): { covered: NamedAsset[]; warnings: string[] } {
  const warnings = new Set<string>();
  // A SARIF log has a part for each category of one project.
  const names = report.assets.map(({ coverage }, at) =>
    report.format === 'sarif' ? coverage.asset.name : at,
  );
  const isOfOneAsset = new Set(names).size === 1;
  const covered = report.assets.map((entry) => {
    const coverage = options.complete ? asProven(entry.coverage) : entry.coverage;
    const { asset } = coverage;
    const takesOption = asset.name === null || (asset.kind !== 'host' && isOfOneAsset);
    if (asset.name === null && !options.asset) {
      warnings.add(
        `The report does not name what it scanned, so the asset is called "${options.filename}". Name it with the asset option.`,
      );
    } else if (options.asset && !takesOption) {
      warnings.add('The report names its own assets, so the asset option was not used for them.');
    }
    const anyKind = takesOption && options.asset !== undefined;
    const name = (takesOption ? options.asset : undefined) ?? asset.name ?? options.filename;
    const addresses = asset.kind === 'host' ? distinct(addressesOf({ ...asset, name })) : [];
    const formerName = anyKind ? undefined : asset.formerName;
    const isPath = asset.name === null || (asset.kind === 'project' && /[./]/.test(name));
    const isUnidentified = isPath && !anyKind && isGenericFileName(`${name} ${options.scope ?? ''}`);
    return {
      ...entry,
      coverage: anyKind && options.version ? withVersion(coverage, options.version) : coverage,
      ref: { kind: asset.kind, name, aliases: asset.aliases, addresses, anyKind, formerName },
      ...(anyKind && { target: lineOfTarget(asset, name, !!options.scope) }),
      ...(isUnidentified && { isUnidentified }),
    };
  });
  return { covered, warnings: [...warnings] };
}

function asProven(coverage: AssetCoverage): AssetCoverage {
  const { isUnproven, mayBeNarrowed, ...extent } = coverage.extent ?? {};
  return (isUnproven ?? mayBeNarrowed) ? { ...coverage, extent } : coverage;
}

function withVersion(coverage: AssetCoverage, version: string): AssetCoverage {
  const { tag, branch, ...others } = coverage.asset.attributes;
  const attributes = { ...others, [coverage.asset.kind === 'image' ? 'tag' : 'version']: version };
  return { ...coverage, asset: { ...coverage.asset, attributes } };
}

/** Finds or makes the asset for each part of a report. It yields now and then, so that a server can answer others. */
export function* matchReportToAssets(
  report: PreparedReport,
  covered: readonly NamedAsset[],
  options: ReportOptions,
  directory: AssetDirectory,
  create: (ref: AssetRef, seen: ScannedAsset) => Asset,
): Generator<void, AssetScan[]> {
  const places = new Map<number, { asset: Asset; parts: NamedAsset[] }>();
  // Named hosts go first, so that a bare address finds the host that this very report puts there.
  const isNamed = ({ ref }: NamedAsset): number => Number(namesOf(ref).length > 0);
  const byNaming = groupBy(covered, isNamed);
  for (const [index, part] of [...(byNaming.get(1) ?? []), ...(byNaming.get(0) ?? [])].entries()) {
    if (index % PARTS_PER_STEP === 0) yield;
    const asset = directory.find(part.ref) ?? create(part.ref, part.coverage.asset);
    const at = part.coverage.scannedAt ?? report.scannedAt ?? options.receivedAt;
    const seenNow = part.ref.addresses.filter((address) => at > (asset.addressSeenAt[address] ?? ''));
    directory.put({
      ...(part.ref.kind === 'host' ? withNamesOf(asset, part.ref) : asset),
      addressSeenAt: {
        ...asset.addressSeenAt,
        ...Object.fromEntries(seenNow.map((address) => [address, at])),
      },
    });
    const place = getOrCreate(places, asset.id, () => ({ asset, parts: [] }));
    place.parts.push(part);
    checkNamesAdded(place.asset, asset);
  }

  const ratings = new Set([...report.flaws.values()].map(({ severity }) => severity));
  const lowestRating = SEVERITIES.findLast((rating) => ratings.has(rating));
  const { scanner = report.format } = options;
  return [...places.values()].map(({ asset, parts }) => {
    const coverages = parts.map(({ coverage }) => coverage);
    const scope = scopeOn(asset, options.scope ?? report.policy ?? scanner);
    const { sections, ordered } = sectionsOf(asset, parts, {
      hasScope: scope !== scanner,
      lowestRating,
    });
    const items = sections.reduce((sum, section) => sum + section.items, 0);
    checkLimit('assetFindings', items);
    return {
      asset,
      items,
      listing: parts.filter(({ components }) => components),
      sightings: () => {
        const sightings = ordered.flatMap((part) => part.sightings().map((one) => withSource(one, options)));
        checkRivalRules(sightings, report.flaws);
        return sightings;
      },
      scan: {
        type: 'scan',
        scanner,
        tool: report.tool,
        scope,
        sections,
        at: latestOf(coverages.map(({ scannedAt }) => scannedAt)) ?? report.scannedAt ?? options.receivedAt,
        reachable: coverages.every(({ reachable }) => reachable),
        credentials: weakestCredentials(coverages),
        seenAs: parts.map(({ coverage, ref }) => ({
          ...coverage.asset,
          name: ref.name,
          addresses: ref.addresses,
        })),
      },
    };
  });
}

function withSource(sighting: Sighting, { filename, mayDecide }: ReportOptions): Sighting {
  if (!sighting.suppression) return sighting;
  const isAuthorised = mayDecide?.includes(sighting.suppression.state) ?? true;
  const suppression = { ...sighting.suppression, report: filename, isAuthorised };
  return { ...sighting, suppression, digest: digestOf([sighting.digest, suppression]) };
}
