import { Worker } from 'node:worker_threads';
import { messageOf } from '../../errors';
import { workerFile } from '../../package-files';
import { isPanic } from './session';

/** PostgreSQL's own memory lies outside this. A leak in the glue restarts the thread, not the machine. */
const HEAP_LIMIT = { maxOldGenerationSizeMb: 256 };

/** PGlite in its worker thread. It takes one request at a time. */
export class Engine {
  readonly stopped: Promise<void>;
  private failure: Error | null = null;
  private waiting: { resolve(reply: Buffer): void; reject(error: Error): void } | null = null;

  private constructor(private readonly worker: Worker) {
    worker.on('message', ({ buffer }: Uint8Array) => {
      const reply = Buffer.from(buffer);
      this.waiting?.resolve(reply);
      if (!isPanic(reply)) return;
      // PostgreSQL would now start again from its log. PGlite would go on with memory that cannot be trusted.
      this.fail('it could not go on, as happens when the disk is full');
      void worker.terminate();
    });
    worker.on('error', (error) => this.fail(messageOf(error)));
    this.stopped = new Promise((resolve) => {
      worker.once('exit', () => {
        this.fail('its thread ended');
        resolve();
      });
    });
  }

  static async start(dataDir: string): Promise<Engine> {
    const engine = new Engine(
      new Worker(workerFile('pglite'), { workerData: dataDir, execArgv: [], resourceLimits: HEAP_LIMIT }),
    );
    await engine.nextReply();
    return engine;
  }

  get running(): boolean {
    return this.failure === null;
  }

  run(request: Buffer): Promise<Buffer> {
    if (this.failure) return Promise.reject(this.failure);
    const copy = new Uint8Array(request);
    this.worker.postMessage(copy, [copy.buffer]);
    return this.nextReply();
  }

  stop(): Promise<void> {
    this.worker.postMessage(null);
    return this.stopped;
  }

  private nextReply(): Promise<Buffer> {
    return new Promise((resolve, reject) => (this.waiting = { resolve, reject }));
  }

  private fail(cause: string): void {
    this.failure ??= new Error(`The embedded database stopped: ${cause}`);
    this.waiting?.reject(this.failure);
  }
}
