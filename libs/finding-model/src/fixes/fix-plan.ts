import { compareText, distinct, groupBy, maxBy } from '@trisage/collections';
import { compareCveIds } from '@trisage/cve-model';
import type { Band } from '@trisage/tris-scoring';
import { fixOf } from '../findings/details';
import type { Finding } from '../findings/finding';
import { listedFixes, versionFixingAll } from '../findings/versions';
import { remedyOf } from './remedy';
import { riskOf } from './risk';

/** The little of an open finding that planning needs. */
export interface Fixable {
  id: number;
  assetId: number;
  exactScore: number;
  fixKey: string | null;
  /** One for each release branch, separated by commas. */
  fixVersion: string | null;
}

export interface PlannedFix {
  key: string;
  version: string | null;
  findingIds: number[];
  risk: number;
}

export interface FixPlan {
  /** The most risk removed first. */
  fixes: PlannedFix[];
  /** Of all the findings, with or without a fix. */
  totalRisk: number;
  withoutFix: number;
}

export interface FixView {
  action: string;
  /** The version to go to, or the scanner's solution. */
  fix: string;
  package: string | null;
  fixedVersion: string | null;
  /** Those of its worst finding. */
  title: string;
  score: number;
  band: Band;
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

export function fixableOf({ id, assetId, exactScore, details, history }: Finding): Fixable {
  const remedy = remedyOf(details, history.location);
  return {
    id,
    assetId,
    exactScore,
    fixKey: remedy?.key ?? null,
    fixVersion: remedy?.upgrade ? [remedy.upgrade.version, ...(remedy.laterFixes ?? [])].join(', ') : null,
  };
}

/** Each asset is upgraded once, to the version that closes all it has; assets with one target share a fix. */
export function planFixes(findings: readonly Fixable[]): FixPlan {
  const fixes = new Map<string, PlannedFix>();
  const fixable = findings.filter(({ fixKey }) => fixKey !== null);
  for (const together of groupBy(fixable, ({ fixKey, assetId }) => `${assetId} ${fixKey}`).values()) {
    const version = versionFixingAll(
      distinct(together.flatMap(({ fixVersion }) => fixVersion ?? [])).map(listedFixes),
    );
    const key = `${together[0]?.fixKey} ${version}`;
    const fix = fixes.get(key) ?? { key, version, findingIds: [], risk: 0 };
    fixes.set(key, fix);
    for (const { id, exactScore } of together) {
      fix.findingIds.push(id);
      fix.risk += riskOf(exactScore);
    }
  }
  return {
    // Rounded, so that the order in which the risks were added cannot break a tie.
    fixes: [...fixes.values()].sort(
      (a, b) => significant(b.risk, 9) - significant(a.risk, 9) || compareText(a.key, b.key),
    ),
    totalRisk: findings.reduce((sum, { exactScore }) => sum + riskOf(exactScore), 0),
    withoutFix: findings.length - fixable.length,
  };
}

/** Null if none of its findings is left. */
export function fixViewOf(
  { version, risk }: PlannedFix,
  findings: readonly Finding[],
  totalRisk: number,
  ownerOf: (finding: Finding) => string | null,
): FixView | null {
  const worst = maxBy(findings, ({ exactScore }) => exactScore);
  if (!worst) return null;
  const { details, history } = worst;
  const remedy = remedyOf(details, history.location);
  const product = remedy?.upgrade?.product;
  const solution = remedy?.action ?? fixOf(details) ?? '';
  const action =
    product && version
      ? `Upgrade ${product} to ${version}`
      : details.solution
        ? solution
        : `Upgrade to ${solution}`;
  return {
    action,
    fix: details.packageName && version ? version : action,
    package: details.packageName,
    fixedVersion: version,
    title: details.title,
    score: Math.round(worst.exactScore),
    band: worst.band,
    dueAt: findings.flatMap(({ dueAt }) => dueAt ?? []).sort()[0] ?? null,
    riskRemoved: significant(risk, 4),
    riskShare: significant(risk / totalRisk, 4),
    findings: findings.length,
    findingIds: findings.map(({ id }) => id).sort((a, b) => a - b),
    cveIds: distinct(findings.flatMap((finding) => finding.details.cveIds)).sort(compareCveIds),
    assets: distinct(findings.map(({ assetName }) => assetName)).sort(),
    owners: distinct(findings.flatMap((finding) => ownerOf(finding) ?? [])).sort(),
  };
}

function significant(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}
