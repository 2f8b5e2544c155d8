import type { Asset } from '../assets/asset';
import type { ManualEntry } from '../reports/scan';
import type { ObservationLookup } from '../reports/sighting';
import { endPeriod, type History, lastPeriod, startPeriod } from './history';

// A finding that was entered by hand follows its own entries alone. It is never joined with a scanner's, so no
// scan closes it, and no entry changes a scanner's finding or hands it a decision.

/** An entry comes after all of the asset's events, even after a report that is dated in the future. */
export function timeOfEntry({ lastEventAt }: Asset, now: string): string {
  return lastEventAt === null || lastEventAt < now
    ? now
    : new Date(Date.parse(lastEventAt) + 1).toISOString();
}

/** Returns the entry's finding, which is new if none is given. */
export function applyEntry(
  held: History | undefined,
  entry: ManualEntry,
  observation: ObservationLookup,
): History {
  const { key, action, by, note, decidedAt, observationIds } = entry;
  const shown = observation(observationIds[0] ?? 0);
  const from = shown.firstSeenAt ?? decidedAt;
  const history: History = held ?? {
    location: shown.location,
    trails: [],
    periods: [{ from, to: null, endedAs: null }],
    clockStart: from,
    ...(shown.migrationKey && { migrationKeys: [shown.migrationKey] }),
  };
  history.location = shown.location;
  history.manual = { key, enteredBy: history.manual?.enteredBy ?? by, by, note };
  history.trails = [
    {
      scanner: 'manual',
      tool: null,
      scope: 'manual',
      rule: shown.flaw.rule,
      observationIds,
      lastSeen: action === 'reopen' ? decidedAt : (history.trails[0]?.lastSeen ?? from),
      gone: false,
      needsCredentials: false,
    },
  ];
  if (action === 'close') endPeriod(history, decidedAt, 'fixed');
  else if (lastPeriod(history).to !== null) startPeriod(history, decidedAt);
  return history;
}
