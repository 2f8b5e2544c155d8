import { distinct, groupByEach } from '@trisage/collections';
import {
  type Extent,
  type FindingClass,
  isInSystemFolder,
  packageLocation,
  type ScannerFinding,
} from '@trisage/scanner-parsers';
import { isDistribution } from './ecosystems';
import type { ComponentMatch } from './matcher';

/** What distributions put around a language package's name: `python3-jinja2`, `libguava-java`. */
const AROUND_NAME =
  /^(?:platform-)?(?:python[\d.]*|py[\d.]*|ruby[\d.]*|rubygem|node|nodejs|php[\d.]*)-|^lib(?=.*-java$)|-java$/g;

export interface ListFindings {
  findings: ScannerFinding[];
  /** What the findings leave open: their absence shows nothing for other packages. */
  extent: Pick<Extent, 'classes' | 'unchecked'>;
}

/** The findings of one asset's components, taken together. `skipped` names those that could not be read. */
export function findingsOfList(
  matches: readonly (ComponentMatch & { findings: ScannerFinding[] })[],
  skipped: readonly string[],
): ListFindings {
  const isFromDistribution = distributionTest(matches);
  // Where a language's advisories are not all loaded, the one behind an earlier finding still is.
  const isInDoubt = ({ query, unchecked, isTracked }: ComponentMatch): boolean =>
    unchecked === 'unknown_source'
      ? !isTracked
      : unchecked !== null && (!query || isDistribution(query.ecosystem));
  const locationOf = ({ component: { name, purl } }: ComponentMatch): string =>
    packageLocation(name, /^pkg:(\w+)/.exec(purl ?? '')?.[1] ?? null);
  // cdxgen lists an RPM a second time as its own source, without its release.
  const checkedRpms = new Set(matches.filter((match) => isRpm(match) && !match.unchecked).map(locationOf));
  const unchecked = distinct([
    ...skipped.map((name) => packageLocation(name, null)),
    ...matches
      .filter((match) => isInDoubt(match) && !(isRpm(match) && checkedRpms.has(locationOf(match))))
      .map(locationOf),
  ]);
  const classOf = ({ query }: ComponentMatch): FindingClass[] =>
    query ? [isDistribution(query.ecosystem) ? 'system-package' : 'library'] : [];
  return {
    findings: matches.flatMap((match) => (isFromDistribution(match) ? [] : match.findings)),
    extent: {
      classes: distinct(matches.flatMap(classOf)).sort(),
      ...(unchecked.length > 0 && { unchecked }),
    },
  };
}

/**
 * A distribution mends the language packages that it ships without changing their versions. Such a package lies in
 * the system's folders, beside a system package of its name and version, whose own advisories then speak for it.
 */
function distributionTest(matches: readonly ComponentMatch[]): (match: ComponentMatch) => boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');
  const system = groupByEach(
    matches.filter(({ query, unchecked }) => query && !unchecked && isDistribution(query.ecosystem)),
    ({ component, query }) =>
      [component.name, query?.package.split('/')[1] ?? ''].map((name) =>
        plain(name.toLowerCase().replace(AROUND_NAME, '')),
      ),
  );
  return ({ component: { name, path }, query, advisoryIds }) => {
    if (!query || isDistribution(query.ecosystem) || !isInSystemFolder(path)) return false;
    if (advisoryIds.some((id) => id.startsWith('MAL-'))) return false;
    const namesakes = system.get(plain(name.slice(name.lastIndexOf(':') + 1))) ?? [];
    return namesakes.some(
      (other) => /^(?:\d+:)?([\d.]*\d)/.exec(other.query?.version ?? '')?.[1] === query.version,
    );
  };
}

function isRpm({ component: { purl } }: ComponentMatch): boolean {
  return purl?.startsWith('pkg:rpm/') ?? false;
}
