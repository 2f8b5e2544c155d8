import { distinct, groupBy } from '@trisage/collections';
import {
  type Asset,
  AssetDirectory,
  type AssetRef,
  type Finding,
  type KnownFinding,
  knownFindingOf,
  namesOf,
  recognise,
} from '@trisage/finding-model';
import type { ReadInput } from './rank-input';
import type { RankIntel } from './rank-intel';
import type { ReportFindings } from './report-findings';
import type { ScoredFinding } from './score-findings';

/** What was there before a change. */
export interface Baseline {
  /** Of each asset, in order. Undefined for an asset that the baseline does not have. */
  findingsOf(refs: readonly AssetRef[], names: readonly string[]): Promise<(KnownFinding[] | undefined)[]>;
  /** The CVEs that its lists name, which count for every asset. */
  listedIds: ReadonlySet<string>;
  /** Every CVE that it names. A list has no locations, so it is compared with these. */
  cveIds: ReadonlySet<string>;
}

export function baselineOfReports(scanned: ReportFindings, inputs: readonly ReadInput[]): Baseline {
  const drafted = scanned.drafts();
  const known = new Map(drafted.map(({ asset, drafts }) => [asset.id, drafts.map(knownFindingOf)]));
  const listedIds = inputs.flatMap((input) => ('list' in input ? input.list.ids : []));
  const assets = drafted.map(({ asset }) => asset);
  return {
    listedIds: new Set(listedIds),
    cveIds: new Set([...listedIds, ...[...known.values()].flat().flatMap(({ cveIds }) => cveIds)]),
    async findingsOf(refs) {
      return counterpartsOf(refs, assets).map((same) =>
        same.length > 0 ? same.flatMap(({ id }) => known.get(id) ?? []) : undefined,
      );
    },
  };
}

/** A build is often named after its branch or its file, so those left over on both sides are taken as one. */
function counterpartsOf(refs: readonly AssetRef[], assets: readonly Asset[]): Asset[][] {
  const directory = new AssetDirectory(assets);
  const named = refs.map((ref) => directory.find(ref));
  const taken = new Set(named.map((asset) => asset?.id));
  const leftOver = groupBy(
    assets.filter(({ id, kind }) => kind !== 'host' && !taken.has(id)),
    ({ kind }) => kind,
  );
  return refs.map(({ kind }, at) => (named[at] ? [named[at]] : (leftOver.get(kind) ?? [])));
}

export function baselineOfServer({ presentFindingsOf }: RankIntel): Baseline {
  if (!presentFindingsOf) throw new Error('Only a server knows which findings were there before.');
  return { findingsOf: presentFindingsOf, listedIds: new Set(), cveIds: new Set() };
}

export interface Comparison {
  existing: ReadonlySet<Finding>;
  /** All that is found on them is new. */
  unknownAssets: string[];
}

/** `findings` are all of their assets', since a hit that is left out still tells the others apart. */
export async function compare(
  findings: readonly ScoredFinding[],
  baseline: Baseline,
  refOf: (asset: Asset) => AssetRef,
): Promise<Comparison> {
  const byAsset = [...groupBy(findings, ({ asset }) => asset)];
  const names = findings.flatMap(({ finding }) => namesOf(knownFindingOf(finding), finding.details.aliases));
  const known = await baseline.findingsOf(
    byAsset.map(([asset]) => refOf(asset)),
    distinct(names),
  );
  const isListed = ({ details: { cveIds } }: Finding): boolean =>
    cveIds.length > 0 && cveIds.every((id) => baseline.listedIds.has(id));
  const existing = byAsset.flatMap(([, scored], at) =>
    [
      ...recognise(
        scored.map(({ finding }) => finding),
        known[at] ?? [],
      ),
    ].flatMap(([finding, same]) => (same || isListed(finding) ? finding : [])),
  );
  const unknownAssets = byAsset.flatMap(([{ name }], at) => (known[at] ? [] : name));
  return { existing: new Set(existing), unknownAssets: baseline.listedIds.size > 0 ? [] : unknownAssets };
}
