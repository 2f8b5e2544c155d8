import { InputError } from '@trisage/text-streams';
import type { OnSkip } from '../types';

/** Thrown for a record that cannot be used, in a file that is otherwise sound. */
export class OddRecord extends Error {}

/** Reads the records of one file: reports the odd ones, and knows whether any was of use. */
export class Tally {
  private used = 0;
  private firstSkip: string | null = null;

  constructor(
    /** Where records are being read from. In an archive, it changes from member to member. */
    public source: string,
    private readonly onSkip: OnSkip,
  ) {}

  /** Null for an odd record, and for one that `read` finds sound but of no interest. */
  take<T>(place: string, read: () => T | null): T | null {
    try {
      const record = read();
      if (record !== null) this.used++;
      return record;
    } catch (error) {
      if (error instanceof InputError) throw new InputError(error.reason, place);
      if (!(error instanceof OddRecord)) throw error;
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
