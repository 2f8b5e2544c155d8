import { groupBy } from '@trisage/collections';
import type { Day } from '@trisage/cve-model';
import type { ActMove } from '@trisage/server/catalog';
import type { BoardNews } from '../board-listeners';

export interface ActBand {
  day: Day;
  ids: string[];
  epssModel: string | null;
  /** Absent from what was stored under TRIS 1.0. */
  trisVersion?: string;
}

/** What one board leaves for the next. */
export interface Standing {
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

/** The standing after a new board, and its news: that of each day missed, then its own. `quiet` CVEs are no news. */
export function advance(
  last: Standing | null,
  moves: readonly ActMove[],
  band: ActBand,
  position: number,
  quiet: ReadonlySet<string> = new Set(),
): { standing: Standing; news: BoardNews[] } {
  if (!last) return { standing: { latest: band, earlier: null, announced: [], position }, news: [] };
  let { latest, earlier, announced } = last;
  const news: BoardNews[] = [];
  for (const next of [...missedBands(latest, moves, band.day), band]) {
    if (next.day > latest.day) [earlier, announced] = [latest, []];
    const known = new Set([...(earlier ?? next).ids, ...announced]);
    const entered = next.ids.filter((id) => !known.has(id) && !quiet.has(id));
    if (entered.length > 0) news.push({ boardDate: next.day, entered });
    [latest, announced] = [next, [...announced, ...entered]];
  }
  const hasNewFormula =
    last.latest.trisVersion !== band.trisVersion ||
    (last.latest.day === band.day && last.hasNewFormula === true);
  return { standing: { latest, earlier, announced, position, hasNewFormula }, news };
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
    // Late moves on the last board's own day are news on the next.
    if (day > last.day) bands.push({ day, ids: [...ids], epssModel: last.epssModel });
  }
  return bands;
}

export function crossesEpssModels({ latest, earlier }: Standing): boolean {
  return !!earlier?.epssModel && !!latest.epssModel && earlier.epssModel !== latest.epssModel;
}
