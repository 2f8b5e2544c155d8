import { type Band, DEFAULT_SLA_HOURS, reaches } from '@trisage/tris-scoring';

const HOUR_MS = 3_600_000;
/** A later ISO time starts with a plus sign, so it cannot be stored or sorted as text. */
const END_OF_9999_MS = Date.parse('9999-12-31T23:59:59.999Z');

/** A band's time limit, running from when the finding entered it. Null stands for the finding's own start. */
export interface BandClock {
  band: Band;
  from: string | null;
  /** The import that started it, if one did. */
  importId: number | null;
}

/** Entering a stricter band starts a new clock. Earlier clocks keep running, so a deadline never moves later. */
export function clocksAfter(
  clocks: readonly BandClock[],
  band: Band,
  now: string,
  importId: number | null,
): BandClock[] {
  if (clocks.length === 0) return [{ band, from: null, importId }];
  return clocks.some((clock) => reaches(clock.band, band))
    ? [...clocks]
    : [...clocks, { band, from: now, importId }];
}

/** When findings become one, the clocks of each keep running. */
export function joinedClocks(all: readonly (readonly BandClock[])[]): BandClock[] {
  return all
    .flat()
    .filter(
      (clock, at, clocks) =>
        clocks.findIndex(({ band, from }) => band === clock.band && from === clock.from) === at,
    );
}

/** Removes the clocks that an undone import started. The first clock stays if another import started a later one. */
export function clocksWithout(clocks: readonly BandClock[], importId: number): BandClock[] {
  const others = clocks.filter((clock) => clock.importId !== importId);
  return others.length === 0 ? [] : clocks.filter((clock) => clock.from === null || others.includes(clock));
}

export function hoursAfter(start: string, hours: number): string {
  return new Date(Math.min(Date.parse(start) + hours * HOUR_MS, END_OF_9999_MS)).toISOString();
}

/** The earliest of the clocks, and the rule that gives it. */
export function deadlineOf(
  clocks: readonly Omit<BandClock, 'importId'>[],
  clockStart: string,
): { dueAt: string; rule: string } | null {
  let earliest: { dueAt: string; rule: string } | null = null;
  for (const { band, from } of clocks) {
    const start = from !== null && from > clockStart ? from : clockStart;
    const dueAt = hoursAfter(start, DEFAULT_SLA_HOURS[band]);
    if (earliest && earliest.dueAt <= dueAt) continue;
    const since = start === clockStart ? 'it was found' : `it entered ${band}`;
    earliest = {
      dueAt,
      rule: `${band}: ${DEFAULT_SLA_HOURS[band]} hours from when ${since}, on ${start.slice(0, 10)}`,
    };
  }
  return earliest;
}
