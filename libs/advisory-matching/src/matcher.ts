import { distinct, getOrCreate, groupBy } from '@trisage/collections';
import type { Component, ScannerFinding } from '@trisage/scanner-parsers';
import type { Advisory, AffectedPackage } from './advisory';
import { findingsOfMatch } from './match-findings';
import { releaseKeyOf } from './ecosystems';
import { type PackageQuery, packageQueryOf, type UncheckedReason } from './package-query';
import { isOfRelease, type RangeMatch, rangeMatchesOf } from './range-matches';

/** Where the advisories are kept. */
export interface AdvisorySource {
  /** The ecosystems and releases whose advisories are loaded, as `releaseKeyOf` spells them. */
  loadedReleases(): Promise<string[]>;
  affectedOf(packages: string[]): Promise<AffectedPackage[]>;
  advisoriesOf(ids: string[]): Promise<Advisory[]>;
}

export interface ComponentMatch {
  component: Component;
  query: PackageQuery | null;
  /** Null if it was checked. It can have advisories all the same, from the few that are loaded. */
  unchecked: UncheckedReason | null;
  /** Every record whose ranges hold its version. */
  advisoryIds: string[];
  /** Some advisory of its release is filed under the name that was looked up, whichever versions it holds. */
  isTracked: boolean;
}

/** Matches components with the advisories as they stand. It remembers what it has read, so make one for each task. */
export class Matcher {
  private readonly affected = new Map<string, AffectedPackage[]>();
  private readonly advisories = new Map<string, Advisory>();
  private readonly ranges = new Map<string, RangeMatch[]>();
  private loaded: Promise<Set<string>> | undefined;

  constructor(private readonly source: AdvisorySource) {}

  async match(components: readonly Component[]): Promise<ComponentMatch[]> {
    const loaded = await (this.loaded ??= this.source.loadedReleases().then((keys) => new Set(keys)));
    const asked = components.map((component) => ({ component, query: packageQueryOf(component) }));
    await this.readPackages(asked.flatMap(({ query }) => (typeof query === 'string' ? [] : query.package)));
    return asked.map(({ component, query }) =>
      typeof query === 'string'
        ? { component, query: null, unchecked: query, advisoryIds: [], isTracked: false }
        : {
            component,
            query,
            unchecked: !loaded.has(releaseKeyOf(query))
              ? 'not_loaded'
              : query.isSourceUnknown
                ? 'unknown_source'
                : null,
            isTracked: (this.affected.get(query.package) ?? []).some(({ entries }) =>
              entries.some((entry) => isOfRelease(entry, query)),
            ),
            advisoryIds: this.rangeMatches(query).map(({ id }) => id),
          },
    );
  }

  /** Each match with its findings: one for each flaw, however many advisories describe it. */
  async withFindings(
    matches: readonly ComponentMatch[],
  ): Promise<(ComponentMatch & { findings: ScannerFinding[] })[]> {
    const missing = distinct(matches.flatMap(({ advisoryIds }) => advisoryIds)).filter(
      (id) => !this.advisories.has(id),
    );
    for (const advisory of missing.length > 0 ? await this.source.advisoriesOf(missing) : [])
      this.advisories.set(advisory.id, advisory);
    return matches.map((match) => {
      const { component, query } = match;
      if (!query) return { ...match, findings: [] };
      const matched = this.rangeMatches(query).flatMap((range) => {
        const advisory = this.advisories.get(range.id);
        return advisory ? { ...range, advisory } : [];
      });
      return {
        ...match,
        findings: findingsOfMatch(component, query, matched, this.affected.get(query.package) ?? []),
      };
    });
  }

  private async readPackages(keys: readonly string[]): Promise<void> {
    const missing = distinct(keys).filter((key) => !this.affected.has(key));
    const rows = groupBy(
      missing.length > 0 ? await this.source.affectedOf(missing) : [],
      (row) => row.package,
    );
    for (const key of missing) this.affected.set(key, rows.get(key) ?? []);
  }

  private rangeMatches(query: PackageQuery): RangeMatch[] {
    return getOrCreate(this.ranges, `${query.package} ${query.release} ${query.version}`, () =>
      rangeMatchesOf(query, this.affected.get(query.package) ?? []),
    );
  }
}
