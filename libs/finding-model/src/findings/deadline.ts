import { type Band, type BandHours, DEFAULT_SLA_HOURS, reaches } from '@trisage/tris-scoring';

export const HOUR_MS = 3_600_000;
const CONTEXT_RETURN_HOURS = 30 * 24;
/** A later ISO time starts with a plus sign, so it cannot be stored or sorted as text. */
const END_OF_9999_MS = Date.parse('9999-12-31T23:59:59.999Z');

/** A band's time limit, running from when the finding entered it. Null stands for the finding's own start. */
export interface BandClock {
  band: Band;
  from: string | null;
  /** The import that started it, if one did. */
  importId: number | null;
  /** The band that it would have had without the asset's context, if that is milder. */
  baseBand?: Band;
  /** The band that a change of context took from it, and when. */
  eased?: { band: Band; at: string };
}

/** Entering a stricter band starts a new clock. Earlier clocks keep running, so a fall in the score moves no deadline. */
export function clocksAfter(
  clocks: readonly BandClock[],
  band: Band,
  now: string,
  importId: number | null,
  baseBandOf: () => Band = () => band,
): BandClock[] {
  if (clocks.some((clock) => reaches(clock.band, band))) return [...clocks];
  const baseBand = baseBandOf();
  const from = clocks.length === 0 ? null : now;
  return [...clocks, { band, from, importId, ...(!reaches(baseBand, band) && { baseBand }) }];
}

/**
 * After a change of context has moved a finding to `band`, each clock gives back what only a context had added.
 * If the context soon returns, so does the clock's band. Otherwise switching it off and on would restart a deadline.
 */
export function clocksInContext(clocks: readonly BandClock[], band: Band, now: string): BandClock[] {
  return clocks.map((held) => {
    const { eased, ...clock } = held;
    if (!clock.baseBand) return held;
    const strictest = eased && now <= hoursAfter(eased.at, CONTEXT_RETURN_HOURS) ? eased.band : clock.band;
    if (reaches(band, strictest)) return { ...clock, band: strictest };
    const next = reaches(band, clock.baseBand) ? band : clock.baseBand;
    return next === clock.band ? held : { ...clock, band: next, eased: { band: strictest, at: now } };
  });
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

interface BandDeadline {
  dueAt: string;
  hours: number;
  rule: string;
}

/** The earliest of the clocks, and the rule that gives it. */
export function deadlineOf(
  clocks: readonly Omit<BandClock, 'importId'>[],
  clockStart: string,
  limits: BandHours = DEFAULT_SLA_HOURS,
): BandDeadline | null {
  let earliest: BandDeadline | null = null;
  for (const { band, from } of clocks) {
    const start = from !== null && from > clockStart ? from : clockStart;
    const dueAt = hoursAfter(start, limits[band]);
    if (earliest && earliest.dueAt <= dueAt) continue;
    const since = start === clockStart ? 'it was found' : `it entered ${band}`;
    earliest = {
      dueAt,
      hours: limits[band],
      rule: `${band}: ${limits[band]} hours from when ${since}, on ${start.slice(0, 10)}`,
    };
  }
  return earliest;
}
