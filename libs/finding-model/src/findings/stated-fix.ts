import { distinct } from '@trisage/collections';
import type { FixFacts } from '@trisage/scanner-parsers';
import { compareVersions, versionFixingAll, type VersionScheme } from '@trisage/versions';
import { versionSchemeOf } from '../fixes/package-type';
import { upgradesAmong } from '../fixes/upgrades';
import type { Observation } from '../reports/sighting';

export interface StatedFix {
  fixedVersion: string | null;
  /** Its fixes on newer release branches than that of `fixedVersion`. */
  laterFixes: string[];
  solution: string | null;
  fixFacts?: FixFacts;
}

/** What the scanners say closes a finding, without the versions that would be no upgrade. */
export function statedFixOf(worst: Observation, all: readonly Observation[]): StatedFix {
  const facts = all.flatMap((one) => one.fixFacts ?? []);
  const fixFacts = facts.length > 0 ? facts.reduce((known, more) => ({ ...more, ...known })) : undefined;
  const scheme = versionSchemeOf({
    packageName: worst.package?.name ?? null,
    purls: all.flatMap((one) => one.package?.purl ?? []),
    installedVersion: worst.installedVersion,
    fixFacts,
  });
  const fixes = all.map((one) => fixesOf(one, scheme)).filter((list) => list.length > 0);
  const versions = distinct(fixes.flat());
  const fixedVersion = versions.length > 1 ? (versionFixingAll(fixes, scheme) ?? versions[0]) : versions[0];
  const advised = [worst, ...all].find(({ flaw }) => flaw.solution !== null);
  // A package's solution only repeats its fixed versions, as the scanner wrote them.
  const isRepetition = advised?.package && advised.flaw.solution?.endsWith(` to ${advised.fixedVersion}.`);
  const solution = isRepetition
    ? fixedVersion && `Upgrade ${advised.package?.name} to ${fixedVersion}.`
    : // Scanners wrap their text at a fixed width.
      advised?.flaw.solution?.replace(/\s+/g, ' ');
  return {
    fixedVersion: fixedVersion ?? null,
    laterFixes: versions.filter(
      (fix) => fix !== fixedVersion && compareVersions(fix, fixedVersion ?? fix, scheme) > 0,
    ),
    solution: solution ?? null,
    ...(fixFacts && { fixFacts }),
  };
}

function fixesOf(
  { fixedVersion, installedVersion, package: named }: Observation,
  scheme: VersionScheme,
): string[] {
  if (fixedVersion === null) return [];
  // A host's check lists several files or packages, whose versions say nothing of each other.
  const isListing = !named && (installedVersion?.includes(', ') || !/^v?\d[\w.+:~/, -]*$/.test(fixedVersion));
  return isListing ? [fixedVersion] : upgradesAmong([fixedVersion], { installedVersion }, scheme);
}
