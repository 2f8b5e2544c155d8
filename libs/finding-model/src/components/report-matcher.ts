import {
  type Matcher,
  isDistribution,
  releaseKeyOf,
  UNCHECKED_REASONS,
  type UncheckedReason,
} from '@trisage/advisory-matching';
import { groupBy } from '@trisage/collections';
import { type ListedComponents, type ScannerFinding, summarise } from '@trisage/scanner-parsers';
import type { Asset } from '../assets/asset';
import { sectionsOf } from '../closing/sections';
import type { AssetScan } from '../reports/match-assets';
import { digestOf, type NamedAsset, type PreparedReport } from '../reports/prepare-report';
import type { Section } from '../reports/scan';
import {
  type ComponentList,
  type DigestedMatch,
  ListMatcher,
  type MatchedList,
  timeOfMatch,
} from './list-matcher';
import { type ComponentListRef, isOutdated, listOfSource } from './list-refs';

const OF_SYSTEM: readonly (UncheckedReason | null)[] = [
  'unknown_distribution',
  'unknown_release',
  'unknown_source',
];

export interface MatchOptions {
  importId: number;
  receivedAt: string;
  scope?: string;
  /** By default an SBOM is matched, and a scanner's list only if the one that it replaces was. */
  match?: boolean;
}

/** A list to be stored, with its components' matches if it has any. */
export interface NewList extends ComponentList {
  digest: string;
  matches?: DigestedMatch[];
}

/** Adds to a report's scans the components that it lists, and the findings that those give. */
export class ReportMatcher {
  readonly counts = { components: 0, checked: 0, notChecked: 0 };
  /** The ecosystems and releases whose advisories were needed and are not loaded. */
  readonly missing = new Set<string>();
  /** Why none of a list's system packages could be checked, though more advisories would not help. */
  systemUnchecked: UncheckedReason | null = null;
  private readonly lists: ListMatcher;
  private readonly unchecked = new Map<UncheckedReason, number>();
  private readonly findings: Pick<ScannerFinding, 'severity' | 'cveIds'>[] = [];
  private outdated = 0;
  private isUsed = false;

  constructor(
    private readonly report: PreparedReport,
    matcher: Matcher,
    private readonly options: MatchOptions,
  ) {
    this.lists = new ListMatcher(matcher);
  }

  /** Whether any list was matched, even an empty one. */
  get hasMatched(): boolean {
    return this.isUsed;
  }

  async add(placed: AssetScan): Promise<{ placed: AssetScan; lists: NewList[] }> {
    const { asset, scan, listing = [] } = placed;
    if (listing.length === 0) return { placed, lists: [] };
    const lists: NewList[] = [];
    const kept: ComponentListRef[] = [];
    const matched: { ref: ComponentListRef; result?: MatchedList }[] = [];
    for (const { ref, section, listed } of this.listsOf(asset, listing)) {
      const held = listOfSource(asset.componentLists, ref);
      const { components, skipped } = listed;
      this.counts.components += components.length;
      let result: MatchedList | undefined;
      if (this.options.match ?? (!listed.isScanned || held?.section !== undefined)) {
        if (isOutdated(ref, held)) this.outdated++;
        else this.count((result = await this.lists.matchList(listed, section)));
        matched.push({ ref: { ...ref, section }, result });
      } else kept.push(ref);
      if (ref.digest) lists.push({ digest: ref.digest, components, skipped, matches: result?.matches });
    }

    const own = kept.length > 0 ? { ...placed, scan: { ...scan, componentLists: kept } } : placed;
    if (matched.length === 0) return { placed: own, lists };
    const matches = this.scanOf(placed, matched);
    const isPlainSbom = !scan.reachable && placed.items === 0 && kept.length === 0;
    return { placed: isPlainSbom ? { asset, ...matches } : { ...own, further: [matches] }, lists };
  }

  /** The report with the matches so far among its rules, its summary and its warnings. */
  withMatches(): PreparedReport {
    const { report } = this;
    if (!this.isUsed) return report;
    const added = summarise({ findings: this.findings });
    const cves = [...new Set([...report.summary.cves, ...added.cves])].sort();
    const severity = { ...added.severity };
    for (const rating of Object.keys(severity) as (keyof typeof severity)[])
      severity[rating] += report.summary.severity[rating];
    const totalFindings = report.summary.totalFindings + added.totalFindings;
    return {
      ...report,
      flaws: new Map([...report.flaws, ...this.lists.flaws.byDigest]),
      summary: { totalFindings, severity, uniqueCVEs: cves.length, cves },
      warnings: [...report.warnings, ...this.warnings()],
    };
  }

  /** One for each of the asset's lines that the report covers. */
  private listsOf(
    asset: Asset,
    listing: readonly NamedAsset[],
  ): { ref: ComponentListRef; section: Omit<Section, 'items'>; listed: ListedComponents }[] {
    const { report, options } = this;
    const sectioned = listing.flatMap((part) =>
      sectionsOf(asset, [part], { hasScope: options.scope !== undefined }).sections.map((section) => ({
        part,
        section,
      })),
    );
    return [...groupBy(sectioned, ({ section }) => section.line).values()].flatMap(([first, ...others]) => {
      if (!first) return [];
      const listed = joined([first, ...others].flatMap(({ part }) => part.components?.() ?? []));
      const { line, formerLine, release, build, isUnidentified, extent } = first.section;
      const { isIncomplete, isUnproven } = extent ?? {};
      const madeAt = first.part.coverage.scannedAt ?? report.scannedAt;
      return {
        listed,
        section: {
          reachable: true,
          credentials: null,
          line,
          formerLine,
          release,
          build,
          isUnidentified,
          ...(isIncomplete && { extent: { isIncomplete } }),
          ...(isUnproven && { extent: { isUnproven } }),
        },
        ref: {
          scanner: 'sbom' as const,
          tool: listed.isWhole ? null : report.format,
          scope: options.scope ?? 'sbom',
          line,
          digest: listed.components.length > 0 ? digestOf([listed.components, listed.skipped]) : null,
          importId: options.importId,
          builtAt: madeAt && (madeAt < options.receivedAt ? madeAt : options.receivedAt),
        },
      };
    });
  }

  private scanOf(
    { asset, scan }: AssetScan,
    matched: readonly { ref: ComponentListRef; result?: MatchedList }[],
  ): Omit<AssetScan, 'asset'> {
    this.isUsed = true;
    const sightings = matched.flatMap(({ result }) => result?.sightings ?? []);
    const { tool = null, scope = 'sbom' } = matched[0]?.ref ?? {};
    return {
      items: sightings.length,
      sightings: () => sightings,
      scan: {
        type: 'scan',
        scanner: 'sbom',
        tool,
        scope,
        at: timeOfMatch(asset, this.options.receivedAt),
        reachable: matched.some(({ result }) => result),
        credentials: null,
        sections: matched.flatMap(({ result }) => result?.section ?? []),
        seenAs: scan.seenAs,
        componentLists: matched.map(({ ref }) => ref),
      },
    };
  }

  private count({ matches, findings }: MatchedList): void {
    for (const { severity, cveIds } of findings) this.findings.push({ severity, cveIds });
    for (const { unchecked, query } of matches) {
      this.counts[unchecked ? 'notChecked' : 'checked']++;
      if (unchecked) this.unchecked.set(unchecked, (this.unchecked.get(unchecked) ?? 0) + 1);
      if (unchecked === 'not_loaded' && query) this.missing.add(releaseKeyOf(query));
    }
    if (!matches.some(({ query, unchecked }) => query && !unchecked && isDistribution(query.ecosystem)))
      this.systemUnchecked ??=
        matches.find(({ unchecked }) => OF_SYSTEM.includes(unchecked))?.unchecked ?? null;
  }

  private warnings(): string[] {
    const missing = ` (${[...this.missing].sort().join(', ')})`;
    return [
      ...[...this.unchecked].map(
        ([reason, count]) =>
          `Components not checked, because ${UNCHECKED_REASONS[reason]}${reason === 'not_loaded' ? missing : ''}: ${count}`,
      ),
      ...(this.outdated > 0
        ? ['The asset has the SBOM of a later build already, so this one does not replace it.']
        : []),
    ];
  }
}

/** A report can hold several documents about one line. */
function joined(lists: readonly ListedComponents[]): ListedComponents {
  const components = lists.flatMap((list) => list.components);
  return {
    components:
      lists.length > 1
        ? [...new Map(components.map((one) => [one.purl ?? JSON.stringify(one), one])).values()]
        : components,
    skipped: lists.flatMap(({ skipped }) => skipped),
    isWhole: lists.every(({ isWhole }) => isWhole),
    isScanned: lists.some(({ isScanned }) => isScanned),
  };
}
