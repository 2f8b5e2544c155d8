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
import { withPresentRoot } from './moved-root';
import type { ReadInput } from './rank-input';
import type { RankIntel } from './rank-intel';
import type { ReportFindings } from './report-findings';
import type { ScoredFinding } from './score-findings';

/** What was there before a change. */
export interface Baseline {
  /** Of each asset, in order. Undefined for an asset that the baseline does not have. */
  findingsOf(refs: readonly AssetRef[], names: readonly string[]): Promise<(KnownFinding[] | undefined)[]>;
  renamed?(refs: readonly AssetRef[]): Comparison['renamedAssets'];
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
  const filenames = new Set(inputs.map(({ filename }) => filename));
  return {
    listedIds: new Set(listedIds),
    cveIds: new Set([...listedIds, ...[...known.values()].flat().flatMap(({ cveIds }) => cveIds)]),
    renamed: (refs) =>
      counterpartsOf(refs, assets).flatMap(({ name, same, isNamesake }) => {
        // A report that names nothing is called after its file.
        const comparedWith = same.map((asset) => asset.name).filter((other) => !filenames.has(other));
        return comparedWith.length > 0 && !isNamesake ? { name, comparedWith } : [];
      }),
    async findingsOf(refs) {
      return counterpartsOf(refs, assets).map(({ same }) =>
        same.length > 0 ? same.flatMap(({ id }) => known.get(id) ?? []) : undefined,
      );
    },
  };
}

/** A build is often named after its branch or its file, so those left over on both sides are taken as one. */
function counterpartsOf(
  refs: readonly AssetRef[],
  assets: readonly Asset[],
): { name: string; same: Asset[]; isNamesake: boolean }[] {
  const directory = new AssetDirectory(assets);
  const named = refs.map((ref) => directory.find(ref));
  const taken = new Set(named.map((asset) => asset?.id));
  const leftOver = groupBy(
    assets.filter(({ id, kind }) => kind !== 'host' && !taken.has(id)),
    ({ kind }) => kind,
  );
  return refs.map(({ kind, name }, at) => ({
    name,
    same: named[at]
      ? [named[at]]
      : (leftOver.get(kind) ?? []).filter((other) => kind !== 'image' || sharesWord(name, other.name)),
    isNamesake: named[at] !== undefined,
  }));
}

/** Images on one base have most flaws in common, so another image's report would hide what is new. */
function sharesWord(image: string, other: string): boolean {
  const wordsOf = (name: string): string[] => name.slice(name.lastIndexOf('/') + 1).split(/[-_.]/);
  return wordsOf(image).some((word) => wordsOf(other).includes(word));
}

export function baselineOfServer({ presentFindingsOf }: RankIntel): Baseline {
  if (!presentFindingsOf) throw new Error('Only a server knows which findings were there before.');
  return { findingsOf: presentFindingsOf, listedIds: new Set(), cveIds: new Set() };
}

export interface Comparison {
  existing: ReadonlySet<Finding>;
  /** All that is found on them is new. */
  unknownAssets: string[];
  /** Each was compared with what the baseline has under other names, which may be the wrong baseline. */
  renamedAssets: { name: string; comparedWith: string[] }[];
}

/** `findings` are all of their assets', since a hit that is left out still tells the others apart. */
export async function compare(
  findings: readonly ScoredFinding[],
  baseline: Baseline,
  refOf: (asset: Asset) => AssetRef,
): Promise<Comparison> {
  const byAsset = [...groupBy(findings, ({ asset }) => asset)];
  const names = findings.flatMap(({ finding }) => namesOf(knownFindingOf(finding), finding.details.aliases));
  const refs = byAsset.map(([asset]) => refOf(asset));
  const known = await baseline.findingsOf(refs, distinct(names));
  const isListed = ({ details: { cveIds } }: Finding): boolean =>
    cveIds.length > 0 && cveIds.every((id) => baseline.listedIds.has(id));
  const existing = byAsset.flatMap(([, scored], at) => {
    const present = scored.map(({ finding }) => finding);
    const same = recognise(present, withPresentRoot(known[at] ?? [], present.map(knownFindingOf)));
    return present.filter((finding) => same.get(finding) || isListed(finding));
  });
  const unknownAssets = byAsset.flatMap(([{ name }], at) => (known[at] ? [] : name));
  return {
    existing: new Set(existing),
    renamedAssets: baseline.renamed?.(refs) ?? [],
    unknownAssets: baseline.listedIds.size > 0 ? [] : unknownAssets,
  };
}
