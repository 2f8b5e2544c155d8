import { getOrCreate, latestOf } from '@trisage/collections';
import { type DayOrder, parseTime, provenDayOrder } from '@trisage/text-streams';
import type { Warnings } from './warnings';

/** The dates of one report. One date can show the order of day and month for all, so parse them at the end. */
export class ReportTimes {
  private readonly orders = new Set<DayOrder>();
  private readonly firstLines = new Map<string, number>();
  private readonly instants = new Map<string, string | null>();

  constructor(private readonly warnings: Warnings) {}

  /** Returns what it was given, to be kept for `instant`. */
  note(written: string | null, line: number): string | null {
    if (written === null || this.firstLines.has(written)) return written;
    this.firstLines.set(written, line);
    const order = provenDayOrder(written);
    if (order) this.orders.add(order);
    return written;
  }

  instant(written: string | null): string | null {
    return written === null ? null : getOrCreate(this.instants, written, () => this.parse(written));
  }

  latest(written: Iterable<string | null>): string | null {
    return latestOf([...written].map((text) => this.instant(text)));
  }

  private parse(written: string): string | null {
    const [order = null] = this.orders.size === 1 ? this.orders : [];
    const instant = parseTime(written, order);
    if (instant !== null) return instant;
    const fault = parseTime(written, 'day-first')
      ? 'because day and month could be in either order (write them as 2024-05-31)'
      : 'as unreadable';
    this.warnings.add(`Dates left out ${fault}`, this.firstLines.get(written) ?? 1);
    return null;
  }
}
