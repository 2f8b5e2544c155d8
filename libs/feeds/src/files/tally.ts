import { InputError } from '@trisage/text-streams';
import type { OnSkip } from '../types';

/** Thrown for a record that cannot be used, in a file that is otherwise valid. */
export class InvalidRecord extends Error {}

/** Counts the usable records of one file, and reports those that are skipped. */
export class Tally {
  private used = 0;
  private firstSkip: string | null = null;

  constructor(
    /** Where records are being read from. In an archive, it changes from member to member. */
    public source: string,
    private readonly onSkip: OnSkip,
  ) {}

  /** Null for an invalid record, and for a valid one that `read` does not want. */
  take<T>(place: string, read: () => T | null): T | null {
    try {
      const record = read();
      if (record !== null) this.used++;
      return record;
    } catch (error) {
      if (error instanceof InputError) throw new InputError(error.reason, place);
      if (!(error instanceof InvalidRecord)) throw error;
      this.skip(place, error.message);
      return null;
    }
  }

  skip(place: string, reason: string): void {
    this.firstSkip ??= `${place}: ${reason}`;
    this.onSkip(`${this.source}: ${place}: ${reason}`);
  }

  get hasSkipped(): boolean {
    return this.firstSkip !== null;
  }

  assertSomeUsed(what: string): void {
    if (this.used > 0) return;
    throw new InputError(`it holds no usable ${what}${this.firstSkip ? ` (${this.firstSkip})` : ''}`);
  }
}
