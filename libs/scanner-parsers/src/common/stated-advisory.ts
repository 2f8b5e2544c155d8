import { asTexts } from '@trisage/text-streams';
import { PackageURL } from 'packageurl-js';
import { cweIdsIn } from './identifiers';
import type { Advisory, AffectedPackage } from './package-finding';
import { packageOfPurl } from './purl';
import { preferredCvss, severityOfScore, statedSeverity } from './ratings';
import { label, prose } from './texts';

/** A flaw in a report's own values, which may be of any type. */
export interface StatedAdvisory {
  id: string;
  otherIds?: readonly unknown[];
  title?: unknown;
  description?: unknown;
  /** Such as `79` or `CWE-79: Cross-site scripting`. */
  cwes?: unknown;
  /** A word or a score. Without one, the CVSS score rates it. */
  rating: unknown;
  cvss?: readonly { score: unknown; vector: unknown }[];
}

export function statedAdvisory(stated: StatedAdvisory): Advisory {
  const cvss = preferredCvss(stated.cvss ?? []);
  const severity = statedSeverity(stated.rating) ?? severityOfScore(cvss.cvssScore);
  return {
    id: stated.id,
    otherIds: (stated.otherIds ?? []).flatMap(asTexts),
    title: label(stated.title),
    description: prose(stated.description),
    cweIds: cweIdsIn(asTexts(stated.cwes).map((text) => /^CWE-\d+/i.exec(text)?.[0] ?? text)),
    severity: severity ?? 'info',
    unrated: severity === null,
    ...cvss,
  };
}

/** Package URL types, each with what scanners call its ecosystem or its package manager. */
const PURL_TYPES: readonly (readonly [string, ...string[]])[] = [
  ['npm', 'yarn', 'pnpm', 'nodepkg', 'js'],
  ['pypi', 'pip', 'pipenv', 'poetry', 'python', 'pythonpkg'],
  ['maven', 'gradle', 'sbt', 'jar', 'pom'],
  ['golang', 'go', 'gomod', 'gomodules', 'gobinary', 'golangdep'],
  ['gem', 'rubygems', 'bundler', 'gemspec'],
  ['nuget', 'paket', 'dotnetcore'],
  ['cargo', 'rust'],
  ['composer'],
];

export type StatedPackage = Partial<
  Record<'name' | 'version' | 'ecosystem' | 'purl' | 'path' | 'fixed', unknown>
>;

/** A library gets a package URL if it has none, so that its fix is the one that other scanners' findings have. */
export function statedPackage(stated: StatedPackage): AffectedPackage {
  const given = label(stated.purl);
  const known = packageOfPurl(given);
  const name = known?.name ?? label(stated.name);
  const version = label(stated.version) ?? known?.version ?? null;
  const ecosystem = label(stated.ecosystem)?.toLowerCase() ?? null;
  const purl = known ? given : name && purlOf(ecosystem, name, version);
  return { name, version, ecosystem, purl, path: label(stated.path), fixedVersions: asTexts(stated.fixed) };
}

function purlOf(ecosystem: string | null, name: string, version: string | null): string | null {
  const type = PURL_TYPES.find((names) => names.includes(ecosystem ?? ''))?.[0];
  if (!type) return null;
  const split = name.lastIndexOf(type === 'maven' ? ':' : '/');
  try {
    return new PackageURL(type, name.slice(0, Math.max(split, 0)), name.slice(split + 1), version).toString();
  } catch {
    return null;
  }
}
