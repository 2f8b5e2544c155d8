import { cvssSeverity, type Day, type Ssvc } from '@trisage/cve-model';
import type { Severity } from '@trisage/scanner-parsers';
import { type AssetContext, type Band, score, type Signals, type TrisScore } from '@trisage/tris-scoring';
import type { FindingDetails } from './details';

export type Rated = Pick<FindingDetails, 'cveIds' | 'severity' | 'cvssScore' | 'cvssVector' | 'detection'>;

/** The catalog's scoring input for some CVEs. One that it lacks is scored by the scanner's rating. */
export interface Intel {
  asOf: Day;
  signals: ReadonlyMap<string, Signals>;
  /** Needed only by the SLA policies that ask for it. */
  ssvc?: ReadonlyMap<string, Ssvc | null>;
}

export interface Assessment {
  /** Unrounded, for ranking. */
  exactScore: number;
  band: Band;
  /** The CVE that decides the score; null when the scanner's rating alone does. */
  worstCve: string | null;
  kevCveIds: string[];
}

export function signalsFor(
  finding: Rated & Partial<Pick<FindingDetails, 'scanners'>>,
  cveId: string | null,
  intel: Intel,
): Signals {
  const { severity, cvssScore, cvssVector, detection } = finding;
  const known = cveId === null ? undefined : intel.signals.get(cveId);
  // An unrated finding is scored by its CVSS score if it has one, and otherwise by the rating that TRIS assumes.
  const quoted = cvssScore === null ? null : { score: cvssScore, vector: cvssVector };
  const rating = isUnrated(finding)
    ? { cvss: known?.cvss ?? quoted }
    : {
        scanner: {
          severity,
          cvssScore,
          cvssVector,
          ...(finding.scanners?.[0] === 'manual' && { isPerson: true }),
        },
      };
  return { asOf: intel.asOf, cveId, ...known, ...rating, detection };
}

/** A finding scores as its worst CVE. */
export function assess(finding: Rated, context: AssetContext, intel: Intel): Assessment {
  let worst: TrisScore | null = null;
  let worstCve: string | null = null;
  for (const cveId of finding.cveIds) {
    const result = score(signalsFor(finding, cveId, intel), context);
    if (!worst || result.exact > worst.exact) [worst, worstCve] = [result, cveId];
  }
  worst ??= score(signalsFor(finding, null, intel), context);
  const kevCveIds = finding.cveIds.filter((cveId) => intel.signals.get(cveId)?.kev);
  return { exactScore: worst.exact, band: worst.band, worstCve, kevCveIds };
}

/** Such findings are inventory, not risk: they have no deadline and stay out of the default views. */
export function isInformational(finding: Pick<Rated, 'severity' | 'cveIds' | 'detection'>): boolean {
  return finding.severity === 'info' && finding.cveIds.length === 0 && !isUnrated(finding);
}

/** A report's counts have no place for an unknown rating, so it comes as `info` with this mark. */
export function isUnrated({ severity, detection }: Pick<Rated, 'severity' | 'detection'>): boolean {
  return severity === 'info' && detection?.unrated === true;
}

/** No scanner rated a CVE without a finding, so its CVSS does. */
export function severityOfCve({ cvss }: Signals): Severity | null {
  if (!cvss) return null;
  const severity = cvssSeverity(cvss.score, cvss.vector?.startsWith('CVSS:') === false ? '2.0' : '3.1');
  return severity === 'NONE' ? 'info' : (severity.toLowerCase() as Severity);
}
