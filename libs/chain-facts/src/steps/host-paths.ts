import { compareText, groupBy, groupByEach } from '@trisage/collections';
import type { ChainRole, HostFinding, HostPath, HostPaths, PathStep } from '../types';
import { byScore } from './follow-ons';
import { explain, type Transition, transitionOf, kindOf } from './step-rules';

const MAX_LISTED = 100;
/** A pair is outranked by every pair of steps as good as its own, and two findings make at most two of those. */
const PAIRS_SEARCHED = 3 * MAX_LISTED;

interface Step extends PathStep {
  score: number;
}

/** Steps that follow and lead alike, one per finding, the highest score first. */
type Kind = Step[];

interface Fit {
  entries: Kind;
  escalations: Kind;
  step: Transition;
}

/** Findings that are on paths with the same others. Counting by these avoids visiting every pair. */
interface Group {
  findings: HostFinding[];
  kinds: Kind[];
  partners: Set<Group>;
}

/** Entry plus escalation from two different findings. Two findings make one path, whichever comes first. */
export function pathsOnHost(findings: readonly HostFinding[]): HostPaths {
  const escalationKinds = kindsOf(findings, 'escalation');
  const fits = kindsOf(findings, 'entry').flatMap((entries) =>
    escalationKinds.flatMap((escalations): Fit[] => {
      const step = entries[0] && escalations[0] && transitionOf(entries[0].facts, escalations[0].facts);
      return step ? [{ entries, escalations, step }] : [];
    }),
  );
  const groups = groupsOf(findings, fits);
  const members = groups.flatMap((group) => group.findings.map((finding) => ({ finding, group })));
  const pathsOf = new Map(
    groups.map((group) => [group, partnersIn(group, ({ findings }) => findings.length)]),
  );
  const ends = (some: typeof members): number =>
    some.reduce((sum, { group }) => sum + (pathsOf.get(group) ?? 0), 0);

  const fixes = [...groupBy(members, ({ finding }) => finding.fixKey)].flatMap(([fixKey, closed]) => {
    if (fixKey === null) return [];
    const closedIn = groupBy(closed, ({ group }) => group);
    let innerEnds = 0;
    for (const [group, { length }] of closedIn) {
      innerEnds += length * partnersIn(group, (other) => closedIn.get(other)?.length ?? 0);
    }
    const risk = closed
      .flatMap(({ finding }) => finding.links)
      .reduce((most, { score }) => Math.max(most, score), 0);
    const findingIds = closed.map(({ finding }) => finding.id).sort((a, b) => a - b);
    // A path with both ends closed by this fix was counted twice.
    return [{ risk, fix: { fixKey, findingIds, pathsBroken: ends(closed) - innerEnds / 2 } }];
  });
  const [best] = fixes.sort(
    (a, b) =>
      b.fix.pathsBroken - a.fix.pathsBroken || b.risk - a.risk || compareText(a.fix.fixKey, b.fix.fixKey),
  );
  return {
    total: ends(members) / 2,
    paths: worstPaths(fits),
    bestFix: best?.fix.pathsBroken ? best.fix : null,
  };
}

function kindsOf(findings: readonly HostFinding[], role: ChainRole): Kind[] {
  const steps = findings
    .flatMap(({ id, links }) =>
      links
        .filter(({ facts }) => facts.role === role)
        .map(({ cveId, facts, score }) => ({ findingId: id, cveId, facts, score })),
    )
    .sort((a, b) => byScore(a, b) || a.findingId - b.findingId);
  return [...groupBy(steps, ({ facts }) => kindOf(facts)).values()].map((alike) =>
    [...groupBy(alike, ({ findingId }) => findingId).values()].flatMap((own) => own.slice(0, 1)),
  );
}

function groupsOf(findings: readonly HostFinding[], fits: readonly Fit[]): Group[] {
  const kinds = [...new Set(fits.flatMap(({ entries, escalations }) => [entries, escalations]))];
  const held = groupByEach(kinds, (kind) => kind.map(({ findingId }) => findingId));
  const indexesOf = (some: Kind[] = []): string => some.map((kind) => kinds.indexOf(kind)).join();
  const alike = groupBy(findings, ({ id }) => indexesOf(held.get(id)));
  const groups = [...alike.values()].map((same): Group => ({
    findings: same,
    kinds: (same[0] && held.get(same[0].id)) ?? [],
    partners: new Set(),
  }));
  const holders = groupByEach(groups, (group) => group.kinds);
  for (const { entries, escalations } of fits) {
    for (const first of holders.get(entries) ?? []) {
      for (const second of holders.get(escalations) ?? []) {
        first.partners.add(second);
        second.partners.add(first);
      }
    }
  }
  return groups;
}

/** How many of the counted findings make a path with one of this group, itself aside. */
function partnersIn(group: Group, count: (other: Group) => number): number {
  let partners = group.partners.has(group) ? -1 : 0;
  for (const other of group.partners) partners += count(other);
  return partners;
}

function worstPaths(fits: readonly Fit[]): HostPath[] {
  const pairs = fits
    .flatMap(({ entries, escalations, step }) =>
      entries.slice(0, PAIRS_SEARCHED).flatMap((entry, rank) =>
        escalations
          .slice(0, Math.ceil(PAIRS_SEARCHED / (rank + 1)))
          .filter(({ findingId }) => findingId !== entry.findingId)
          .map((escalation) => ({ entry, escalation, step, danger: entry.score + escalation.score })),
      ),
    )
    .sort((a, b) => b.danger - a.danger || byScore(a.entry, b.entry));
  const paths = new Map<string, HostPath>();
  for (const { entry, escalation, step } of pairs) {
    if (paths.size === MAX_LISTED) break;
    const key = [entry.findingId, escalation.findingId].sort().join();
    if (paths.has(key)) continue;
    paths.set(key, {
      entry: withoutScore(entry),
      escalation: withoutScore(escalation),
      reason: explain(entry.cveId, escalation.cveId, step),
    });
  }
  return [...paths.values()];
}

function withoutScore({ findingId, cveId, facts }: Step): PathStep {
  return { findingId, cveId, facts };
}
