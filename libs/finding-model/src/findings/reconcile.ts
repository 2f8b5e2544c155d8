import { afterEvent, type Asset, unscanned } from '../assets/asset';
import { type AssetEvent, inTimeOrder } from '../reports/scan';
import { detailsOf } from './details';
import { type Finding, type FindingDraft, UNHANDLED } from './finding';
import { copyHistory, type History, identityOf, lastPeriod } from './history';
import { type ObservationLookup, Timeline } from './timeline';

export interface ReconciledFinding {
  previous: Finding | null;
  draft: FindingDraft;
  /** The event of interest showed it. */
  seen: boolean;
}

export interface Reconciliation {
  asset: Asset;
  findings: ReconciledFinding[];
  /** Findings that no remaining scan shows, or that became part of another. */
  dropped: Finding[];
}

/** An asset's stored state, and the means to add to it. */
export interface AssetFile {
  asset: Asset;
  findings: readonly Finding[];
  observation: ObservationLookup;
  nextFindingId(): number;
}

/** The quick way, for an event that is not older than any before it. */
export function extendHistory(file: AssetFile, event: AssetEvent): Reconciliation {
  const histories = file.findings.map(({ history }) => copyHistory(history));
  const timeline = new Timeline(file.asset.kind, file.observation, histories);
  const seen = timeline.apply(event);
  return {
    asset: afterEvent(file.asset, event),
    findings: histories.map((history, index) =>
      reconciled(file, history, file.findings[index] ?? null, seen),
    ),
    dropped: [],
  };
}

/** Starts again from all of the asset's events. Findings keep their ids and what people said about them. */
export function replayHistory(
  file: AssetFile,
  events: readonly AssetEvent[],
  ofInterest?: AssetEvent,
): Reconciliation {
  const ordered = events.toSorted(inTimeOrder);
  const timeline = new Timeline(file.asset.kind, file.observation);
  let seen = new Set<History>();
  for (const event of ordered) {
    const shown = timeline.apply(event);
    if (event === ofInterest) seen = shown;
  }

  const identities = ({ location, trails }: History): string[] =>
    trails.map((trail) => identityOf(trail, location, trail.rule));
  const byIdentity = new Map<string, Finding[]>();
  for (const finding of file.findings) {
    for (const identity of identities(finding.history))
      byIdentity.set(identity, [...(byIdentity.get(identity) ?? []), finding]);
  }
  const unclaimed = new Set(file.findings);
  const findings = timeline.histories.map((history) => {
    const ancestors = identities(history)
      .flatMap((identity) => byIdentity.get(identity) ?? [])
      .sort((a, b) => a.id - b.id);
    const previous = ancestors.find((ancestor) => unclaimed.delete(ancestor)) ?? null;
    return reconciled(file, history, previous, seen, ancestors);
  });

  const firstScan = ordered.find((event) => event.type === 'scan');
  return {
    asset: ordered.reduce(afterEvent, unscanned(file.asset, firstScan?.seenAs[0])),
    findings,
    dropped: [...unclaimed],
  };
}

/** `ancestors` are the findings that this one was part of; what was said about any of them carries over. */
function reconciled(
  file: AssetFile,
  history: History,
  previous: Finding | null,
  seen: ReadonlySet<History>,
  ancestors: readonly Finding[] = previous ? [previous] : [],
): ReconciledFinding {
  const startsAfresh =
    previous !== null &&
    lastPeriod(previous.history).to !== null &&
    history.clockStart > previous.history.clockStart;
  const handling = ancestors.reduce(
    (merged, { handling: other }) => ({
      assignedTo: merged.assignedTo ?? other.assignedTo,
      ticket: merged.ticket ?? other.ticket,
      decision: merged.decision ?? other.decision,
    }),
    UNHANDLED,
  );
  const draft = {
    id: previous?.id ?? file.nextFindingId(),
    history,
    details: detailsOf(history, file.observation),
    handling,
    clocks: startsAfresh ? [] : (previous?.clocks ?? []),
  };
  return { previous, draft, seen: seen.has(history) };
}
