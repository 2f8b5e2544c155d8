import { groupBy } from '@trisage/collections';
import { afterEvent, type Asset, unscanned } from '../assets/asset';
import { DECISION_SOURCES } from '../decisions/decision';
import { type AssetEvent, inTimeOrder } from '../reports/scan';
import type { ObservationLookup } from '../reports/sighting';
import { ancestryOf } from './ancestry';
import { joinedClocks } from './deadline';
import { detailsOf } from './details';
import type { Finding, FindingDraft, Handling } from './finding';
import { copyHistory, type History, lastPeriod } from './history';
import { Timeline } from './timeline';

export interface ReconciledFinding {
  previous: Finding | null;
  draft: FindingDraft;
  /** The scan that is being imported showed it. */
  seen: boolean;
}

export interface Reconciliation {
  asset: Asset;
  findings: ReconciledFinding[];
  /** Findings that no remaining scan shows, or that became part of another. */
  dropped: Finding[];
}

/** An asset's stored state, with access to its observations and to new finding ids. */
export interface AssetState {
  asset: Asset;
  findings: readonly Finding[];
  observation: ObservationLookup;
  nextFindingId(): number;
}

/** Whether an event can be folded in by `extendHistory`. An asset that an earlier release stored is replayed once. */
export function canExtend({ lastEventAt, lines }: Asset, at: string): boolean {
  return lastEventAt === null || (lines !== undefined && at > lastEventAt);
}

/** Applies events that are newer than all the others, without replaying those. See `compareRescan` for `unchanged`. */
export function extendHistory(
  state: AssetState,
  newest: AssetEvent | readonly AssetEvent[],
  unchanged?: ReadonlySet<number>,
): Reconciliation {
  const events = [newest].flat().sort(inTimeOrder);
  const histories = state.findings.map(({ history }) => copyHistory(history));
  const seen = applyAll(new Timeline(state.asset, state.observation, histories, unchanged), events, events);
  return {
    asset: events.reduce(afterEvent, state.asset),
    findings: histories.map((history, index) =>
      reconciled(state, history, state.findings[index] ?? null, seen),
    ),
    dropped: [],
  };
}

/** Starts again from all of the asset's events. Findings keep their ids and what people said about them. */
export function replayHistory(
  state: AssetState,
  events: readonly AssetEvent[],
  imported: AssetEvent | readonly AssetEvent[] = [],
): Reconciliation {
  const ordered = events.toSorted(inTimeOrder);
  const timeline = new Timeline({ kind: state.asset.kind }, state.observation);
  const seen = applyAll(timeline, ordered, [imported].flat());

  const ancestorsOf = ancestryOf(state.findings, timeline.sightings.keys);
  const unclaimed = new Set(state.findings);
  const findings = timeline.histories.map((history) => {
    const ancestors = ancestorsOf(history);
    const previous = ancestors.find((ancestor) => unclaimed.delete(ancestor)) ?? null;
    return reconciled(state, history, previous, seen, ancestors);
  });

  const first = ordered.find((event) => event.type !== 'retirement');
  return {
    asset: ordered.reduce(afterEvent, unscanned(state.asset, first?.seenAs[0])),
    findings,
    dropped: [...unclaimed],
  };
}

/** Returns the findings that the imported events showed. */
function applyAll(
  timeline: Timeline,
  ordered: readonly AssetEvent[],
  imported: readonly AssetEvent[],
): Set<History> {
  const seen = new Set<History>();
  for (const simultaneous of groupBy(ordered, ({ at }) => at).values()) {
    const shown = timeline.apply(simultaneous);
    for (const event of imported) for (const history of shown.get(event) ?? []) seen.add(history);
  }
  return seen;
}

/** `ancestors` are the stored findings that this one corresponds to. Their triage carries over. */
function reconciled(
  state: AssetState,
  history: History,
  previous: Finding | null,
  seen: ReadonlySet<History>,
  ancestors: readonly Finding[] = previous ? [previous] : [],
): ReconciledFinding {
  const startsAfresh = ({ history: before }: Finding): boolean =>
    lastPeriod(before).to !== null && history.clockStart > before.clockStart;
  const draft = {
    id: previous?.id ?? state.nextFindingId(),
    history,
    details: detailsOf(history, state.observation),
    handling: joinedHandling(ancestors.map((ancestor) => inheritedFrom(ancestor, history))),
    clocks: joinedClocks(ancestors.filter((ancestor) => !startsAfresh(ancestor)).map(({ clocks }) => clocks)),
  };
  return { previous, draft, seen: seen.has(history) };
}

/** A hit that may be a new one keeps the finding's id, but not what was decided about it. */
function inheritedFrom({ handling, history: before }: Finding, { doubtedAt = '' }: History): Handling {
  const isAmbiguous = doubtedAt > (before.doubtedAt ?? '');
  return isAmbiguous
    ? { assignedTo: handling.assignedTo, ticket: handling.ticket, decision: null }
    : handling;
}

function joinedHandling(all: readonly Handling[]): Handling {
  const decisions = all.flatMap(({ decision }) => decision ?? []);
  const override = all.find((handling) => handling.override)?.override;
  return {
    ...(override && { override }),
    usedSuppression: all.find(({ usedSuppression }) => usedSuppression)?.usedSuppression,
    assignedTo: all.find(({ assignedTo }) => assignedTo !== null)?.assignedTo ?? null,
    ticket: all.find(({ ticket }) => ticket !== null)?.ticket ?? null,
    decision:
      DECISION_SOURCES.flatMap((first) => decisions.filter(({ source }) => source === first))[0] ?? null,
  };
}
