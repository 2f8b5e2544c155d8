import { compareText, distinct, groupBy, maxBy } from '@trisage/collections';
import { versionFixingAll } from '@trisage/versions';
import type { Finding } from '../findings/finding';
import { parseCheck } from './parse-check';
import type { FixMember } from './fix-action';
import { versionSchemeOf } from './package-type';

/** One of the things that a merged fix does or closes. */
export interface FixPart {
  /** Packages that are updated together, or a check's title. */
  name: string;
  fixedVersion: string | null;
  findings: number;
}

interface Named {
  name: string;
  fixedVersion: string | null;
  members: readonly FixMember[];
}

/** The worst first. */
export function partsOf(all: readonly FixMember[], countOf: (finding: Finding) => number): FixPart[] {
  const parts = all[0]?.remedy.kind === 'system_packages' ? bySourcePackage(all) : byCheck(all);
  return parts
    .map((part) => ({ ...part, score: maxBy(part.members, scoreOf)?.finding.exactScore ?? 0 }))
    .sort((a, b) => b.score - a.score || compareText(a.name, b.name))
    .map(({ name, fixedVersion, members }) => ({
      name,
      fixedVersion,
      findings: members.reduce((sum, { finding }) => sum + countOf(finding), 0),
    }));
}

function scoreOf({ finding }: FixMember): number {
  return finding.exactScore;
}

function byCheck(all: readonly FixMember[]): Named[] {
  const nameOf = ({ finding: { details, history }, remedy }: FixMember): string => {
    if (remedy.kind === 'distribution') return parseCheck(details).advisory?.packageName ?? details.title;
    return history.location.startsWith('/') ? `${details.title} at ${history.location}` : details.title;
  };
  return [...groupBy(all, nameOf)].map(([name, members]) => {
    const need = members[0]?.remedy.need;
    return { name, members, fixedVersion: need?.type === 'version' ? (need.versions[0] ?? null) : null };
  });
}

/** The binaries of one source package have the same version, before the update and after it. */
function bySourcePackage(all: readonly FixMember[]): Named[] {
  const packages = [...groupBy(all, ({ remedy }) => remedy.subject)].map(([name, members]) => {
    const details = members.map(({ finding }) => finding.details);
    const lists = details.flatMap(({ fixedVersion, laterFixes }) =>
      fixedVersion ? [[fixedVersion, ...laterFixes]] : [],
    );
    const [first] = details;
    const fixedVersion = first ? versionFixingAll(lists, versionSchemeOf(first)) : null;
    const flaws = distinct(details.map(({ rule }) => rule)).sort();
    return { name, members, fixedVersion, source: `${first?.installedVersion} ${fixedVersion} ${flaws[0]}` };
  });
  return [...groupBy(packages, ({ source }) => source).values()].map((binaries) => ({
    name: binaries
      .map(({ name }) => name)
      .sort()
      .join(', '),
    fixedVersion: binaries[0]?.fixedVersion ?? null,
    members: binaries.flatMap(({ members }) => members),
  }));
}
