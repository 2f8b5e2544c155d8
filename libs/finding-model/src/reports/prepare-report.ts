import { hash } from 'node:crypto';
import { getOrCreate, groupBy } from '@trisage/collections';
import {
  type AssetCoverage,
  type FormatId,
  type ListedComponents,
  type Report,
  type ScannerFinding,
  summarise,
} from '@trisage/scanner-parsers';
import { checkLimit } from '@trisage/text-streams';
import type { AssetRef } from '../assets/asset-directory';
import { type DescribedFlaw, LIST_FIELDS, PLAIN_FIELDS, type Sighting } from './sighting';

export interface CoveredAsset {
  coverage: AssetCoverage;
  /** How many sightings it has. They are read when they are needed, so that a large report need not be in memory. */
  items: number;
  sightings: () => Sighting[];
  /** Absent if the report says nothing of what the asset runs. */
  components?: () => ListedComponents;
}

export interface NamedAsset extends CoveredAsset {
  ref: AssetRef;
  /** The name that the report gave, as a line, if the `asset` option replaced it. */
  target?: string;
  isUnidentified?: true;
}

export interface ReportHeader {
  format: FormatId;
  /** The program that made a report in a format which many share. */
  tool: string | null;
  policy: string | null;
  scannedAt: string | null;
  summary: ReturnType<typeof summarise>;
  warnings: string[];
}

/** A report in the form in which it is stored: by asset, and with each rule's text held once. */
export interface PreparedReport extends ReportHeader {
  flaws: Map<string, DescribedFlaw>;
  assets: CoveredAsset[];
}

/** The texts of a report's rules, each held once. */
export class ReportFlaws {
  readonly byDigest = new Map<string, DescribedFlaw>();
  private readonly byRule = new Map<string, DescribedFlaw>();
  private chars = 0;

  of(finding: ScannerFinding): DescribedFlaw {
    // Most items repeat the text of the last one with their rule, and comparing is cheaper than hashing.
    const last = this.byRule.get(finding.rule);
    if (last && describes(last, finding)) return last;
    const made = flawOf(finding);
    const flaw = getOrCreate(this.byDigest, made.digest, () => {
      checkLimit('rules', this.byDigest.size + 1);
      checkLimit('ruleChars', (this.chars += charsOf(made)));
      return made;
    });
    this.byRule.set(finding.rule, flaw);
    return flaw;
  }
}

export function prepareReport(report: Report): PreparedReport {
  const flaws = new ReportFlaws();
  const findings = groupBy([...report.findings, ...(report.suppressed ?? [])], ({ assetKey }) => assetKey);
  assertNamed(report, findings.keys());
  const assets = [...report.assets].map(([key, coverage]) => {
    const sightings = (findings.get(key) ?? []).map((finding) => sightingOf(finding, flaws.of(finding)));
    const listed = report.components?.get(key);
    return {
      coverage,
      items: sightings.length,
      sightings: () => sightings,
      components: listed && (() => listed),
    };
  });
  const { format, tool, policy, scannedAt, warnings } = report;
  return {
    format,
    tool,
    policy,
    scannedAt,
    warnings,
    summary: summarise(report),
    flaws: flaws.byDigest,
    assets,
  };
}

export function assertNamed(
  { format, assets }: Pick<Report, 'format' | 'assets'>,
  assetKeys: Iterable<string>,
): void {
  if (![...assetKeys].every((key) => assets.has(key)))
    throw new Error(`The ${format} parser gave a finding for an asset that it did not name.`);
}

function flawOf(finding: ScannerFinding): DescribedFlaw {
  const text = Object.fromEntries([...PLAIN_FIELDS, ...LIST_FIELDS].map((field) => [field, finding[field]]));
  return { ...(text as Omit<DescribedFlaw, 'digest'>), digest: digestOf(text) };
}

function charsOf(flaw: DescribedFlaw): number {
  return [...PLAIN_FIELDS, ...LIST_FIELDS].reduce((sum, field) => sum + String(flaw[field] ?? '').length, 0);
}

function describes(flaw: DescribedFlaw, finding: ScannerFinding): boolean {
  return (
    PLAIN_FIELDS.every((field) => flaw[field] === finding[field]) &&
    LIST_FIELDS.every((field) => flaw[field].join() === finding[field].join())
  );
}

export function sightingOf(finding: ScannerFinding, flaw: DescribedFlaw): Sighting {
  const { hit, formerLocation, keyColumns, isStatement, suppression } = finding;
  const details = {
    flawDigest: flaw.digest,
    location: finding.location,
    package: finding.package,
    installedVersion: finding.installedVersion,
    fixedVersion: finding.fixedVersion,
    firstSeenAt: finding.firstSeenAt,
    needsCredentials: finding.needsCredentials,
    detection: finding.detection,
    ...(finding.fixFacts && { fixFacts: finding.fixFacts }),
    ...(hit && { hit }),
    ...(formerLocation !== undefined && { formerLocation }),
    ...(keyColumns && { keyColumns }),
    ...(isStatement && { isStatement }),
    // `matchReportToAssets` fills in the report's name and whether its uploader may decide.
    ...(suppression && { suppression: { ...suppression, report: '', isAuthorised: false } }),
    ...(suppression && !finding.isCounted && { isUncounted: true as const }),
    evidence: finding.evidence,
  };
  return { ...details, digest: digestOf(details) };
}

export function digestOf(value: object): string {
  return hash('sha256', JSON.stringify(value), 'base64').slice(0, 22);
}
