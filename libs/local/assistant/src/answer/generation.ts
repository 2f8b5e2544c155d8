import { Refusal } from '@trisage/server/platform';
import { EventEmitter, once } from 'node:events';

/** `broken` and `length` answers say so in their own text. `whole` lacks any reasoning that was streamed. */
export type Outcome = { ending: 'stop' | 'length'; whole?: string } | { ending: 'broken'; reason: string };

export type Work = (write: (text: string) => void, cancel: AbortSignal) => Promise<Outcome>;

/** One answer being written, which any number of clients can read. It is cancelled when the last one leaves. */
export class Generation {
  /** Null if the work threw. */
  outcome: Outcome | null = null;
  readonly finished: Promise<void>;
  private text = '';
  private failure: { error: unknown } | null = null;
  private readers = 0;
  private readonly cancel = new AbortController();
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(work: Work) {
    const write = (piece: string): void => {
      this.text += piece;
      this.events.emit('text');
    };
    this.finished = work(write, this.cancel.signal)
      .then(
        (outcome) => void (this.outcome = outcome),
        (error: unknown) => void (this.failure = { error }),
      )
      .then(() => write(''));
  }

  get isCancelled(): boolean {
    return this.cancel.signal.aborted;
  }

  /** From the start, however late the reader comes. It counts as a reader until `disconnected` aborts. */
  read(disconnected: AbortSignal): AsyncGenerator<string> {
    this.readers++;
    const leave = (): void => void (--this.readers === 0 && this.cancel.abort());
    if (disconnected.aborted) leave();
    else disconnected.addEventListener('abort', leave, { once: true });
    return this.pieces(disconnected);
  }

  private async *pieces(disconnected: AbortSignal): AsyncGenerator<string> {
    for (let sent = 0; !disconnected.aborted;) {
      if (sent < this.text.length) yield this.text.slice(sent, (sent = this.text.length));
      else if (this.failure) throw this.failure.error;
      else if (this.outcome) return;
      else await once(this.events, 'text', { signal: disconnected }).catch(() => undefined);
    }
    // No client receives this. It is a refusal so that it stays out of the error log.
    throw new Refusal('busy', 'The client left before the answer ended.');
  }
}
