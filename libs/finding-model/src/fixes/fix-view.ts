import { distinct, maxBy } from '@trisage/collections';
import { compareCveIds } from '@trisage/cve-model';
import type { Band } from '@trisage/tris-scoring';
import type { Finding } from '../findings/finding';
import { actionOf, leadOf, type FixMember, type FixGroup } from './fix-action';
import { type FixPart, partsOf } from './fix-parts';
import type { PlannedFix } from './fix-plan';
import { type FixSource, fixSourceOf } from './finding-fix';
import { remedyOf } from './remedy';
import { significant } from './risk';

export interface FixView {
  action: string;
  /** A package's version to go to; otherwise the action. */
  fix: string;
  /** The scanner's own advice, and where a version came from if not from the scanner. */
  detail: string | null;
  fixSource: FixSource;
  /** Empty unless the fix merges several. */
  parts: FixPart[];
  package: string | null;
  fixedVersion: string | null;
  /** Those of its worst finding. */
  title: string;
  score: number;
  band: Band;
  why: string | null;
  /** That of the worst finding that has one. */
  worstCve: string | null;
  /** The earliest of its findings'. */
  dueAt: string | null;
  riskRemoved: number;
  riskShare: number;
  findings: number;
  findingIds: number[];
  cveIds: string[];
  assets: string[];
  owners: string[];
}

function worstOf(findings: readonly Finding[]): Finding | undefined {
  return maxBy(findings, ({ exactScore }) => exactScore);
}

/** Null if none of its findings is left. `whyOf` is asked about the worst. A finding may stand for several in the parts, as `countOf` says. */
export function fixViewOf(
  planned: Pick<PlannedFix, 'version' | 'risk'>,
  findings: readonly Finding[],
  totalRisk: number,
  ownerOf: (finding: Finding) => string | null,
  whyOf: (finding: Finding) => string | null = () => null,
  countOf: (finding: Finding) => number = () => 1,
): FixView | null {
  const all = findings.flatMap((finding): FixMember[] => {
    const remedy = remedyOf(finding);
    return remedy ? [{ finding, remedy }] : [];
  });
  const first = maxBy(all, ({ finding }) => finding.exactScore);
  if (!first) return null;
  const worst = first.finding;
  const members = { lead: leadOf(first, all), all };
  const parts = partsOf(all, countOf);
  const packages = distinct(findings.map(({ details }) => details.packageName));
  const isSystem = first.remedy.kind === 'system_packages';
  const packageName = isSystem && packages.length > 1 ? null : worst.details.packageName;
  const version = isSystem && packageName ? (parts[0]?.fixedVersion ?? null) : planned.version;
  const action = actionOf(members, version);
  const fromCatalog = catalogSourceOf(all, version);
  return {
    action,
    fix: packageName && version ? version : action,
    detail: detailOf(members, version, fromCatalog),
    fixSource: fromCatalog
      ? 'catalog'
      : findings.some((one) => fixSourceOf(one) === 'scanner')
        ? 'scanner'
        : 'trisage',
    parts: parts.length > 1 || packages.length > 1 ? parts : [],
    package: packageName,
    fixedVersion: version,
    title: worst.details.title,
    score: Math.round(worst.exactScore),
    band: worst.band,
    why: whyOf(worst),
    worstCve: worstOf(findings.filter(({ worstCve }) => worstCve !== null))?.worstCve ?? null,
    dueAt: findings.flatMap(({ dueAt }) => dueAt ?? []).sort()[0] ?? null,
    riskRemoved: significant(planned.risk, 4),
    riskShare: significant(planned.risk / totalRisk, 4),
    findings: findings.length,
    findingIds: findings.map(({ id }) => id).sort((a, b) => a - b),
    cveIds: distinct(findings.flatMap((finding) => finding.details.cveIds)).sort(compareCveIds),
    assets: distinct(findings.map(({ assetName }) => assetName)).sort(),
    owners: distinct(findings.flatMap((finding) => ownerOf(finding) ?? [])).sort(),
  };
}

/** The finding whose CVEs' records gave the version, if no scanner did. */
function catalogSourceOf(all: readonly FixMember[], version: string | null): Finding | undefined {
  const asking = all.filter(
    ({ remedy: { need } }) => need?.type === 'version' && need.versions.includes(version ?? ''),
  );
  return asking.every(({ finding }) => finding.fixBasis?.catalogVersions) ? asking[0]?.finding : undefined;
}

function detailOf(
  { lead, all }: FixGroup,
  version: string | null,
  fromCatalog: Finding | undefined,
): string | null {
  if (fromCatalog) {
    const cves = fromCatalog.details.cveIds.join(', ');
    return `The scanner names no fixed version. ${version} comes from the catalog's record of ${cves}, as NVD or the CVE's issuer gives it.`;
  }
  const { details } = lead.finding;
  if (lead.remedy.kind === 'system_packages') {
    const ended = details.fixFacts?.endedRelease;
    return ended
      ? `The scanner reports that ${ended} has reached its end of life, so it gets no more fixes. Scan again after the move, since a newer release may still have some of these flaws.`
      : null;
  }
  if (lead.remedy.kind === 'package') return null;
  if (lead.remedy.kind === 'registry')
    return `No update sets these registry values. The finding's evidence or the vendor's advisory names them. ${details.solution ?? ''}`.trim();
  // The worst finding's advice may name a version that the others have outdated.
  const furthest =
    all.find(({ remedy }) => remedy.need?.type === 'supported') ??
    all.find(({ remedy: { need } }) => need?.type === 'version' && need.versions.includes(version ?? ''));
  return (furthest ?? lead).finding.details.solution;
}
