import { getOrCreate } from '@trisage/collections';
import type { ReportEvent } from '../types';

/** Counts problems by kind, so that ten thousand of them make one warning. */
export class Warnings {
  private readonly seen = new Map<string, { count: number; firstLine: number }>();

  add(what: string, line: number): void {
    getOrCreate(this.seen, what, () => ({ count: 0, firstLine: line })).count++;
  }

  /** Counts an item that is left out, and gives no events for it. */
  skip(what: string, line: number): [] {
    this.add(what, line);
    return [];
  }

  toEvents(): ReportEvent[] {
    return [...this.seen].map(([what, { count, firstLine }]) => ({
      type: 'warning',
      message: `${what}: ${count} (${count > 1 ? 'the first ' : ''}at line ${firstLine})`,
    }));
  }
}
