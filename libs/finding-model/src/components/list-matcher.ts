import { type ComponentMatch, findingsOfList, type Matcher } from '@trisage/advisory-matching';
import { distinct, latestOf } from '@trisage/collections';
import {
  type Component,
  type ListedComponents,
  type ScannerFinding,
  packageOfPurl,
} from '@trisage/scanner-parsers';
import { checkLimit } from '@trisage/text-streams';
import type { Asset } from '../assets/asset';
import type { AssetScan } from '../reports/match-assets';
import { digestOf, ReportFlaws, sightingOf } from '../reports/prepare-report';
import type { Section } from '../reports/scan';
import type { Sighting } from '../reports/sighting';
import type { CurrentList } from './list-refs';

export type ComponentList = Pick<ListedComponents, 'components' | 'skipped'>;

/** A component's match, with a text that changes whenever its findings do. */
export type DigestedMatch = ComponentMatch & { findings: ScannerFinding[]; digest: string };

export interface MatchedList {
  matches: DigestedMatch[];
  findings: ScannerFinding[];
  section: Section;
  sightings: Sighting[];
}

/** Turns lists of components into scans, whose findings then live as any scanner's do. */
export class ListMatcher {
  /** The texts of all the findings so far. */
  readonly flaws = new ReportFlaws();
  private readonly known = new WeakMap<Component, DigestedMatch>();

  constructor(private readonly matcher: Matcher) {}

  async matchComponents(components: readonly Component[]): Promise<DigestedMatch[]> {
    const unknown = components.filter((component) => !this.known.has(component));
    for (const match of await this.matcher.withFindings(await this.matcher.match(unknown)))
      this.known.set(match.component, { ...match, digest: digestOf([match.unchecked, match.findings]) });
    return components.flatMap((component) => this.known.get(component) ?? []);
  }

  /** `covered` is what the list stands for, apart from what could not be checked. */
  async matchList(
    { components, skipped }: ComponentList,
    covered: Omit<Section, 'items'>,
  ): Promise<MatchedList> {
    const matches = await this.matchComponents(components);
    const { findings, extent } = findingsOfList(matches, skipped);
    checkLimit('assetFindings', findings.length);
    const unloadedTypes = distinct(
      matches.flatMap(({ component, unchecked }) =>
        unchecked === 'not_loaded' ? (packageOfPurl(component.purl)?.ecosystem ?? []) : [],
      ),
    );
    return {
      matches,
      findings,
      section: {
        ...covered,
        items: findings.length,
        extent: { ...covered.extent, ...extent },
        ...(unloadedTypes.length > 0 && { unloadedTypes }),
      },
      sightings: findings.map((finding) => sightingOf(finding, this.flaws.of(finding))),
    };
  }

  /** The scan that a stored list gives now. */
  async rematch(asset: Asset, held: CurrentList, list: ComponentList, now: string): Promise<AssetScan> {
    const { section, sightings } = await this.matchList(list, {
      reachable: true,
      credentials: null,
      ...held.section,
    });
    const { scanner, tool, scope, importId: rematchOf, isConfirmed } = held;
    const scan = { type: 'scan', scanner, tool, scope, reachable: true, credentials: null } as const;
    return {
      asset,
      items: sightings.length,
      sightings: () => sightings,
      scan: {
        ...scan,
        at: timeOfMatch(asset, now),
        sections: [section],
        seenAs: [],
        rematchOf,
        ...(isConfirmed && { isConfirmed }),
      },
    };
  }
}

/** A match is dated when it is made, since its advisories may be newer than the SBOM. It follows every earlier one. */
export function timeOfMatch({ latestScans }: Asset, now: string): string {
  const latest = latestOf(
    Object.entries(latestScans).flatMap(([key, at]) => (key.startsWith('sbom/') ? at : [])),
  );
  return latest === null || latest < now ? now : new Date(Date.parse(latest) + 1).toISOString();
}
