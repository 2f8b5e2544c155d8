import { Duplex } from 'node:stream';
import { endsOutsideTransaction, isPanic, READY_AND_IDLE, type Session } from './session';

const AUTHENTICATION_OK = Buffer.from('R\0\0\0\x08\0\0\0\0', 'latin1');
const [QUERY, SYNC, TERMINATE] = Buffer.from('QSX');

/** Stands in for the TCP socket of a `pg` client, which writes one protocol message at a time. */
export class SessionSocket extends Duplex {
  private greeted = false;
  private messages: Buffer[] = [];
  private session: Session | null = null;
  private inTransaction = false;

  constructor(private readonly openSession: () => Promise<Session>) {
    super();
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  // `pg` calls these on every socket. None has a meaning here.
  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _write(message: Buffer, _encoding: string, done: (error?: Error) => void): void {
    if (!this.greeted) {
      this.greeted = true;
      this.push(Buffer.concat([AUTHENTICATION_OK, READY_AND_IDLE]));
    } else if (message[0] === TERMINATE) {
      this.push(null);
    } else {
      this.messages.push(message);
      if (message[0] === QUERY || message[0] === SYNC) {
        this.send(Buffer.concat(this.messages.splice(0))).then(() => done(), done);
        return;
      }
    }
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    void Promise.resolve(this.session?.close()).then(() => done(error));
  }

  /** Between transactions a session holds nothing, so it can move to a new owner unnoticed. */
  private async send(request: Buffer): Promise<void> {
    while (!this.destroyed) {
      this.session ??= await this.openSession();
      if (this.destroyed) return this.session.close();
      const reply = await this.session.exchange(request);
      if (reply) {
        this.inTransaction = !endsOutsideTransaction(reply);
        this.push(reply);
        // A server would hang up. Otherwise the client waits for ever to be told that it may send again.
        if (this.inTransaction && isPanic(reply))
          throw new Error('The embedded database stopped after a panic.');
        return;
      }
      if (this.inTransaction) throw new Error('The embedded database was lost in mid-transaction.');
      this.session = null;
    }
  }
}
