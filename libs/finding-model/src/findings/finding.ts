import type { Asset } from '../assets/asset';
import { assess, type Assessment, type Intel, isInformational } from './assessment';
import { type BandClock, clocksAfter, deadlineOf } from './deadline';
import type { FindingDetails } from './details';
import { type History, lastPeriod } from './history';

export const FINDING_STATES = ['open', 'fixed', 'accepted', 'dismissed', 'retired'] as const;
export type FindingState = (typeof FINDING_STATES)[number];

/** What people have said about a finding. No import changes it. */
export interface Handling {
  /** Null leaves it with the asset's owner. */
  assignedTo: string | null;
  ticket: string | null;
}

export interface Finding extends Assessment {
  id: number;
  assetId: number;
  assetName: string;
  state: FindingState;
  history: History;
  details: FindingDetails;
  handling: Handling;
  clocks: BandClock[];
  dueAt: string | null;
}

/** What a finding is judged by, besides its own history. */
export interface Circumstances {
  intel: Intel;
  now: string;
}

export type FindingDraft = Pick<Finding, 'id' | 'history' | 'details' | 'handling' | 'clocks'>;

export const UNHANDLED: Handling = { assignedTo: null, ticket: null };

/** Works out a finding's score, state and deadline. Doing it again changes nothing. */
export function settle(draft: FindingDraft, asset: Asset, { intel, now }: Circumstances): Finding {
  const { id, history, details, handling } = draft;
  const assessment = assess(details, asset.context, intel);
  const { endedAs } = lastPeriod(history);
  const isRunning = endedAs === null || draft.clocks.length === 0;
  const clocks = isInformational(details)
    ? []
    : isRunning
      ? clocksAfter(draft.clocks, assessment.band, now)
      : draft.clocks;
  return {
    id,
    assetId: asset.id,
    assetName: asset.name,
    state: endedAs ?? 'open',
    history,
    details,
    handling,
    clocks,
    dueAt: deadlineOf(clocks, history.clockStart)?.dueAt ?? null,
    ...assessment,
  };
}

export function lastSeenOf({ trails }: History): string {
  return trails.reduce((latest, { lastSeen }) => (lastSeen > latest ? lastSeen : latest), '');
}
