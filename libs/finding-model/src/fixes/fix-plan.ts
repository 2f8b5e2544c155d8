import { compareText, distinct, groupBy, memoize } from '@trisage/collections';
import { versionFixingAll } from '@trisage/versions';
import type { Finding } from '../findings/finding';
import { type Fixable, type FixRequirement, requirementText, parseRequirement } from './fix-requirement';
import { newestOf } from './microsoft-updates';
import { remedyOf } from './remedy';
import { riskOf, significant } from './risk';
import { joinChains } from './update-chains';

export interface PlannedFix {
  key: string;
  /** The same for fixes that differ only in their target version. */
  remedyKey: string;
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

export function fixableOf(finding: Finding): Fixable {
  const { id, assetId, exactScore } = finding;
  const remedy = remedyOf(finding);
  return {
    id,
    assetId,
    exactScore,
    fixKey: remedy && (remedy.place ? `${remedy.key}\t${remedy.place}` : remedy.key),
    fixVersion: remedy?.need ? requirementText(remedy.need) : null,
  };
}

/** Each installation is upgraded once, far enough to close all it has; those with one target share a fix. */
export function planFixes(findings: readonly Fixable[]): FixPlan {
  const fixes = new Map<string, PlannedFix>();
  const fixable = joinPlaces(joinChains(findings.filter(({ fixKey }) => fixKey !== null)));
  for (const together of groupBy(fixable, ({ fixKey, assetId }) => `${assetId} ${fixKey}`).values()) {
    const target = targetOfTexts(...distinct(together.flatMap(({ fixVersion }) => fixVersion ?? [])));

    const remedyKey = together[0]?.fixKey?.split('\t')[0] ?? '';
    const key = `${remedyKey} ${target.name}`;
    const fix = fixes.get(key) ?? { key, remedyKey, version: target.version, findingIds: [], risk: 0 };
    fixes.set(key, fix);
    for (const { id, exactScore } of together) {
      fix.findingIds.push(id);
      fix.risk += riskOf(exactScore);
    }
  }
  return {
    fixes: rankFixes([...fixes.values()]),
    totalRisk: findings.reduce((sum, { exactScore }) => sum + riskOf(exactScore), 0),
    withoutFix: findings.length - fixable.length,
  };
}

/** The most risk removed first. */
export function rankFixes<Fix extends Pick<PlannedFix, 'key' | 'risk'>>(fixes: readonly Fix[]): Fix[] {
  // Rounded, so that the order in which the risks were added cannot break a tie.
  return fixes
    .map((fix) => ({ fix, risk: significant(fix.risk, 9) }))
    .sort((a, b) => b.risk - a.risk || compareText(a.fix.key, b.fix.key))
    .map(({ fix }) => fix);
}

/** The remedy that the plan gives each finding that has one, by id. */
export function remedyKeysOf(findings: readonly Finding[]): Map<number, string> {
  const { fixes } = planFixes(findings.map(fixableOf));
  return new Map(fixes.flatMap(({ findingIds, remedyKey }) => findingIds.map((id) => [id, remedyKey])));
}

/** A product that is reported for the whole host, and on only one of its ports, is one installation. */
function joinPlaces(findings: readonly Fixable[]): readonly Fixable[] {
  const onlyKeys = new Map<string, string | null>();
  for (const { assetId, fixKey } of findings) {
    if (!fixKey?.includes('\t')) continue;
    const product = `${assetId} ${fixKey.split('\t')[0]}`;
    onlyKeys.set(product, onlyKeys.has(product) && onlyKeys.get(product) !== fixKey ? null : fixKey);
  }
  if (onlyKeys.size === 0) return findings;
  return findings.map((finding) => {
    const fixKey = onlyKeys.get(`${finding.assetId} ${finding.fixKey}`);
    return fixKey ? { ...finding, fixKey } : finding;
  });
}

interface Target {
  name: string;
  version: string | null;
}

/** An estate's assets are much alike, and ordering versions is the costly part. */
const targetOfTexts = memoize((...needs: string[]) => targetOf(needs.map(parseRequirement)));

function targetOf(needs: readonly FixRequirement[]): Target {
  const newest = newestOf(needs.filter((need) => need.type === 'update'));
  if (newest) return { name: `${newest.month} ${newest.kbs[0] ?? ''}`, version: null };
  const versioned = needs.filter((need) => need.type === 'version');
  const lists = versioned.map(({ versions }) => versions);
  const version = versioned[0] ? versionFixingAll(lists, versioned[0].scheme) : null;
  const beyond = ['supported', 'latest'].find((type) => needs.some((need) => need.type === type));
  return { name: beyond ? `${version} ${beyond}` : `${version}`, version };
}
