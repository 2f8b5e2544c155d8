import { groupBy } from '@trisage/collections';
import type { Day } from '@trisage/cve-model';
import type { ActMove } from '@trisage/server/catalog';
import type { BoardEvent } from '../board-listeners';

export interface ActBand {
  day: Day;
  ids: string[];
  epssModel: string | null;
  /** Absent from what was stored under TRIS 1.0. */
  trisVersion?: string;
}

/** What one board leaves for the next. */
export interface BoardState {
  latest: ActBand;
  /** Of the last earlier day. Null on the first board's day. */
  earlier: ActBand | null;
  /** On the latest day. */
  announced: string[];
  /** How far the change log has been read. */
  position: number;
  /** The formula changed on the latest day, or since the board before it. */
  hasNewFormula?: boolean;
}

/** The state after a new board, and its events: those of each day missed, then its own. `quiet` CVEs cause none. */
export function advance(
  last: BoardState | null,
  moves: readonly ActMove[],
  band: ActBand,
  position: number,
  quiet: ReadonlySet<string> = new Set(),
): { state: BoardState; events: BoardEvent[] } {
  if (!last) return { state: { latest: band, earlier: null, announced: [], position }, events: [] };
  let { latest, earlier, announced } = last;
  const events: BoardEvent[] = [];
  for (const next of [...missedBands(latest, moves, band.day), band]) {
    if (next.day > latest.day) [earlier, announced] = [latest, []];
    const known = new Set([...(earlier ?? next).ids, ...announced]);
    const entered = next.ids.filter((id) => !known.has(id) && !quiet.has(id));
    if (entered.length > 0) events.push({ boardDate: next.day, entered });
    [latest, announced] = [next, [...announced, ...entered]];
  }
  const hasNewFormula =
    last.latest.trisVersion !== band.trisVersion ||
    (last.latest.day === band.day && last.hasNewFormula === true);
  return { state: { latest, earlier, announced, position, hasNewFormula }, events };
}

/** The ACT band at the end of each day that was synced but got no board. */
function missedBands(last: ActBand, moves: readonly ActMove[], today: Day): ActBand[] {
  const ids = new Set(last.ids);
  const bands: ActBand[] = [];
  for (const [day, movesOfDay] of groupBy(moves, (move) => move.day)) {
    if (day >= today) continue;
    for (const { id, entered } of movesOfDay) {
      if (entered) ids.add(id);
      else ids.delete(id);
    }
    // Late moves on the last board's own day are announced on the next.
    if (day > last.day) bands.push({ day, ids: [...ids], epssModel: last.epssModel });
  }
  return bands;
}

export function crossesEpssModels({ latest, earlier }: BoardState): boolean {
  return !!earlier?.epssModel && !!latest.epssModel && earlier.epssModel !== latest.epssModel;
}
