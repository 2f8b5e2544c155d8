import type { Intel } from '@trisage/finding-model';
import type { Freshness } from '@trisage/server/catalog';
import { type AssetContext, type Band, reaches, score, type Signals } from '@trisage/tris-scoring';
import type { ScoredFinding } from './score-findings';

const CRITICAL_CVSS = 9;

/** What `--fail-on` decides. */
export interface Gate {
  failOn: Band;
  /** How many findings are in that band or above. */
  reached: number;
  /** Critical or unrated flaws that might be, if the intelligence knew them. They count as reaching it. */
  notRuledOut: { id: string; asset: string }[];
}

export interface GateInput {
  intel: Intel;
  freshness: Freshness;
  bands: Record<Band, number>;
  findings: readonly ScoredFinding[];
  /** Each list's undecided ids, by its asset. Those left out for having no known fix are among them. */
  listed: ReadonlyMap<string, readonly string[]>;
  /** That of the lists. */
  context: AssetContext;
}

export function evaluateGate(failOn: Band, input: GateInput): Gate {
  const { intel, freshness, bands, findings, listed, context } = input;
  const known = (cveId: string): Signals => intel.signals.get(cveId) ?? { asOf: intel.asOf, cveId };
  const mightReach = (signals: Signals, on: AssetContext): boolean =>
    mayBeCritical(signals) && reaches(score(atWorst(signals), on).band, failOn);
  const notRuledOut: Gate['notRuledOut'] = [];

  for (const { finding, asset } of findings) {
    if (reaches(finding.band, failOn) || finding.handling.override?.band) continue;
    const { rule, cveIds, aliases, packageName, severity, cvssScore, cvssVector, detection } =
      finding.details;
    // An advisory that no CVE was found for cannot be looked up in KEV or EPSS, however fresh they are.
    const isUnresolved = cveIds.length === 0 && (packageName !== null || aliases.length > 0);
    const unknown = isUnresolved ? [rule] : cveIds.filter((id) => !isCovered(known(id), freshness));
    const scanner = { severity, cvssScore, cvssVector };
    const id = unknown.find((one) => mightReach({ ...known(one), scanner, detection }, asset.context));
    if (id) notRuledOut.push({ id, asset: asset.name });
  }
  for (const [asset, ids] of listed) {
    for (const id of ids) {
      const signals = known(id);
      if (isCovered(signals, freshness) || reaches(score(signals, context).band, failOn)) continue;
      if (mightReach(signals, context)) notRuledOut.push({ id, asset });
    }
  }
  const reaching = Object.entries(bands).filter(([band]) => reaches(band as Band, failOn));
  return { failOn, reached: reaching.reduce((sum, [, count]) => sum + count, 0), notRuledOut };
}

/** Whether both KEV and EPSS cover the CVE. Stale feeds say nothing of a CVE that was published after them. */
function isCovered({ rejected, epss, publishedOn }: Signals, { stale, kevDate }: Freshness): boolean {
  return !stale || !!rejected || (!!epss && kevDate !== null && kevDate >= (publishedOn ?? ''));
}

function mayBeCritical({ scanner, cvss, detection }: Signals): boolean {
  const scores = [scanner?.cvssScore, cvss?.score].filter((value) => value != null);
  if (scanner?.severity === 'critical' || scores.some((value) => value >= CRITICAL_CVSS)) return true;
  return scores.length === 0 && (!scanner || detection?.unrated === true);
}

/** The asset's context can keep even an exploited flaw below a band. */
function atWorst(signals: Signals): Signals {
  return {
    ...signals,
    cvss: signals.cvss ?? { score: 10 },
    epss: { score: 1 },
    kev: { dateAdded: signals.asOf },
  };
}
