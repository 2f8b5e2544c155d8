import {
  deadlineOfCve,
  type FindingView,
  type Intel,
  type KnownFix,
  knownFixOf,
  severityOfCve,
  UNKNOWN_DETECTION,
} from '@trisage/finding-model';
import type { CveBrief } from '@trisage/server/catalog';
import {
  type AssetContext,
  explain,
  headline,
  score,
  type Signals,
  type SlaChoice,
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
  /** Only when there is a baseline. */
  isNew?: boolean;
  /** Only with the option `withFiles`. */
  files?: string[];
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

interface Listing {
  context: AssetContext;
  intel: Intel;
  now: string;
  policies: readonly SlaChoice[];
}

export function listedFinding(
  { id, asset, signals }: { id: string; asset: string; signals: Signals },
  notes: CveNotes | undefined,
  { context, intel, now, policies }: Listing,
): RankedFinding {
  const result = score(signals, context);
  const severity = severityOfCve(signals);
  const subject = { id, band: result.band, severity, internetFacing: context.internet_facing ?? null };
  const { slaHours, dueAt, dueRule } = deadlineOfCve(policies, subject, intel, now);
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
    severity,
    score: result.score,
    band: result.band,
    layers: result.layers,
    headline: headline(signals, context),
    reasoning: explain(signals, context),
    detection: UNKNOWN_DETECTION,
    override: null,
    isKev: signals.kev != null,
    slaHours,
    dueAt,
    dueRule,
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
