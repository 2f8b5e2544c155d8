import { cvssSeverity } from '@trisage/cve-model';
import {
  deadlineOf,
  type FindingView,
  type KnownFix,
  knownFixOf,
  UNKNOWN_DETECTION,
} from '@trisage/finding-model';
import type { Severity } from '@trisage/scanner-parsers';
import type { CveBrief } from '@trisage/server/catalog';
import {
  type AssetContext,
  DEFAULT_SLA_HOURS,
  explain,
  headline,
  score,
  type Signals,
} from '@trisage/tris-scoring';

/** What the catalog can add to a bare id. */
export interface CveNotes {
  title: string;
  fix: string | null;
  /** Absent from an older server's answer. */
  knownFix?: KnownFix | null;
}

/** A finding that is not stored, so it has no ids. One from a list has no scanner, and may have no rating. */
export type RankedFinding = Omit<FindingView, 'id' | 'assetId' | 'severity'> & {
  id: null;
  assetId: null;
  severity: FindingView['severity'] | null;
};

export function notesOf({ title, summary, products, kev, fixedVersions }: CveBrief): CveNotes {
  const [product = 'it'] = products;
  const versions = fixedVersions.length > 0 ? `Upgrade ${product} to ${fixedVersions.join(' or ')}` : null;
  return {
    title: title ?? summary,
    fix: versions ?? (kev?.requiredAction || null),
    knownFix: knownFixOf({ record: { products }, fixedVersions }),
  };
}

/** No scanner rated a listed CVE, so its CVSS does. */
export function listedSeverity({ cvss }: Signals): Severity | null {
  if (!cvss) return null;
  const severity = cvssSeverity(cvss.score, cvss.vector?.startsWith('CVSS:') === false ? '2.0' : '3.1');
  return severity === 'NONE' ? 'info' : (severity.toLowerCase() as Severity);
}

export function listedFinding(
  { id, asset, signals }: { id: string; asset: string; signals: Signals },
  notes: CveNotes | undefined,
  context: AssetContext,
  now: string,
): RankedFinding {
  const result = score(signals, context);
  const deadline = deadlineOf([{ band: result.band, from: null }], now);
  return {
    id: null,
    asset,
    assetId: null,
    location: '',
    line: null,
    rule: id,
    title: notes?.title ?? id,
    cveIds: [id],
    worstCve: id,
    aliases: [],
    cweIds: [],
    severity: listedSeverity(signals),
    score: result.score,
    band: result.band,
    layers: result.layers,
    headline: headline(signals, context),
    reasoning: explain(signals, context),
    detection: UNKNOWN_DETECTION,
    override: null,
    isKev: signals.kev != null,
    slaHours: DEFAULT_SLA_HOURS[result.band],
    dueAt: deadline?.dueAt ?? null,
    dueRule: deadline?.rule ?? null,
    package: null,
    installedVersion: null,
    fixedVersion: null,
    fix: notes?.fix ?? null,
    fixAvailable: notes?.fix != null,
    fixSource: notes?.fix == null ? null : 'catalog',
    owner: null,
    assignee: null,
    ticket: null,
    state: 'open',
    decision: null,
    suppression: null,
    keptOpenBecause: null,
    firstSeen: now,
    lastSeen: now,
    fixedAt: null,
    scanners: [],
  };
}
