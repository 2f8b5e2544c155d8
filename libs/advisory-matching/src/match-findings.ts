import { distinct } from '@trisage/collections';
import { parseCveId } from '@trisage/cve-model';
import { type Component, osvAdvisory, packageFinding, type ScannerFinding } from '@trisage/scanner-parsers';
import type { AffectedPackage } from './advisory';
import { isDistribution } from './ecosystems';
import { type Flaw, flawsOf, type MatchedAdvisory } from './flaws';
import type { PackageQuery } from './package-query';
import { highestOf, isOfRelease } from './range-matches';
import { versionKeyOf } from './ranges';

/** Updates that fix bugs or add features, which Red Hat's rebuilds publish beside those for security. */
const NOT_OF_SECURITY = /^(?:AL|RL|RH)[BE]A-/;
/** The first word of a summary such as "Important: bind security update". */
const RATING_IN_SUMMARY = /^(\w+): /;
const NAMED_ADVISORIES = 10;

/** `affected` is all that is known of the package, of which `matched` holds its version. */
export function findingsOfMatch(
  component: Component,
  query: PackageQuery,
  matched: readonly MatchedAdvisory[],
  affected: readonly AffectedPackage[],
): ScannerFinding[] {
  const flaws = flawsOf(
    matched.filter(
      ({ isSetAside, advisory: { id, covers } }) =>
        !isSetAside && (covers.length > 0 || !NOT_OF_SECURITY.test(id)),
    ),
  );
  // An advisory lists its CVEs for all releases at once, while a CVE's own record speaks of each.
  const tracked = new Set(
    flaws.some(({ own }) => own.length === 0)
      ? affected.flatMap(({ advisory, entries }) =>
          entries.some((entry) => isOfRelease(entry, query)) ? advisory.replace(/^[A-Z]+-(?=CVE-)/, '') : [],
        )
      : [],
  );
  return flaws
    .filter(({ own, names }) => own.length > 0 || !names.some((name) => tracked.has(name)))
    .map((flaw) => findingOf(component, query, flaw));
}

function findingOf(component: Component, query: PackageQuery, flaw: Flaw): ScannerFinding {
  const { names, own, covering } = flaw;
  const sources = own.length > 0 ? own : covering;
  const isOfDistribution = isDistribution(query.ecosystem);
  // The choice must not depend on the order of the advisories, or a later match could seem a new finding.
  const ids = own.map((one) => one.id).sort();
  const cve = isOfDistribution || ids.length === 0 ? names.filter(parseCveId).sort()[0] : undefined;
  const id = cve ?? ids.find((one) => one.startsWith('GHSA-')) ?? ids[0] ?? names[0] ?? '';
  const described = osvAdvisory({
    id,
    otherIds: names,
    records: sources
      .toSorted((a, b) => Number(b.id === id) - Number(a.id === id))
      .map(({ advisory }) => advisory),
    entries: sources.flatMap(({ entries }) => entries),
    ecosystem: query.ecosystem,
    maxSeverity:
      own.length > 0 ? undefined : RATING_IN_SUMMARY.exec(covering[0]?.advisory.summary ?? '')?.[1],
  });
  // The title and the vector of an advisory that covers several flaws are not this one's.
  const isShared = own.length === 0 && covering.some(({ advisory }) => advisory.covers.length > 1);
  const advisory = {
    ...described,
    ...(cve && { title: null }),
    ...(isShared && { cvssScore: null, cvssVector: null }),
  };
  const fixedIn =
    highestOf(
      query,
      own.map((one) => one.fixedIn),
    ) ?? earliestFixOf(query, covering);
  const matchedIds = distinct([...ids, ...covering.map((one) => one.id)]).slice(0, NAMED_ADVISORIES);
  return {
    ...packageFinding('', advisory, {
      name: component.name,
      ecosystem: query.ecosystem,
      purl: component.purl,
      path: component.path ?? null,
      version: (component.version ?? query.version).replace(/^go(?=\d)/, ''),
      fixedVersions: fixedIn === null ? [] : [fixedIn.replace(/^0:/, '')],
    }),
    evidence: `${query.package} ${query.version} lies in the affected versions of ${matchedIds.join(', ')}.`,
  };
}

/** A later advisory often names the CVE again. */
function earliestFixOf({ ecosystem }: PackageQuery, covering: readonly MatchedAdvisory[]): string | null {
  const fixes = covering.flatMap(({ fixedIn }) => fixedIn ?? []);
  return fixes.sort((a, b) => (versionKeyOf(ecosystem, a) < versionKeyOf(ecosystem, b) ? -1 : 1))[0] ?? null;
}
