import { latestOf } from '@trisage/collections';
import type { AssetContext, SlaChoice } from '@trisage/tris-scoring';
import type { Asset } from '../assets/asset';
import type { RuleException } from '../decisions/decision';
import type { Decided } from '../decisions/report-decision';
import type { KnownFix } from '../fixes/catalog-fix';
import type { FixBasis } from '../fixes/fix-basis';
import type { Assessment, Intel } from './assessment';
import type { BandClock } from './deadline';
import type { FindingDetails } from './details';
import type { History } from './history';
import type { Override } from './override';
import type { Deadline } from './policy-deadline';

export const FINDING_STATES = ['open', 'fixed', 'accepted', 'dismissed', 'retired'] as const;
export type FindingState = (typeof FINDING_STATES)[number];

/** A finding's triage: its decision, assignee, ticket and override. Imports change only a report's own decision. */
export interface Handling extends Decided {
  /** Null leaves it with the asset's owner. */
  assignedTo: string | null;
  ticket: string | null;
  override?: Override;
}

/** A deadline that passed while the finding was open. */
export interface Breach {
  dueAt: string;
  rule: string;
}

/** A stretch of time for which a finding's risk was accepted. */
export interface PastAcceptance {
  from: string;
  to: string;
}

export interface Finding extends Assessment, Deadline {
  id: number;
  assetId: number;
  assetName: string;
  /** The asset's latest scans when the finding was evaluated. */
  latestScans: Asset['latestScans'];
  state: FindingState;
  history: History;
  details: FindingDetails;
  fixBasis?: FixBasis;
  handling: Handling;
  /** The clocks of the computed bands, which an override does not change. */
  clocks: BandClock[];
  /** The formula that it was scored by. Absent for TRIS 1.0. */
  trisVersion?: string;
  /** As of the last evaluation. */
  overdue: boolean;
  breaches: Breach[];
  pastAcceptances: PastAcceptance[];
}

/** What evaluating a finding depends on, besides its own history. */
export interface EvaluationContext {
  intel: Intel;
  now: string;
  exceptions: readonly RuleException[];
  /** For the CVEs that `cvesWantingFix` names. Null: the catalog has none. */
  knownFixes?: ReadonlyMap<string, KnownFix | null>;
  /** The import that is being made, if one is. */
  importId?: number;
  /** Without any, deadlines go by band. */
  policies?: readonly SlaChoice[];
  /** The history is being corrected, as when an import is undone. */
  isCorrection?: boolean;
  /** The assets' components are being matched again, with no new report. */
  isRematch?: boolean;
}

export type FindingDraft = Pick<Finding, 'id' | 'history' | 'details' | 'handling' | 'clocks'> & {
  /** Given only by the change that replaces the asset's context. */
  contextBefore?: AssetContext;
};

export function lastSeenOf({ trails }: History): string {
  return latestOf(trails.map(({ lastSeen }) => lastSeen)) ?? '';
}

export function isClosed({ state }: Pick<Finding, 'state'>): boolean {
  return state === 'fixed' || state === 'retired';
}
