import type { Transform } from 'node:stream';

/**
 * Drives a Node transform and yields its output in batches. Unlike `pipeline` it never reads ahead,
 * so a consumer that stops has closed the source by the time it goes on.
 */
export async function* transformInBatches<Output>(
  source: AsyncIterable<Uint8Array | string>,
  transform: Transform,
): AsyncGenerator<Output[]> {
  let wake = (): void => undefined;
  transform.on('readable', () => wake()).on('error', () => wake());

  async function* outputOf(start: (done: () => void) => void): AsyncGenerator<Output[]> {
    let busy = true;
    start(() => {
      busy = false;
      wake();
    });
    for (;;) {
      const batch: Output[] = [];
      for (let item; (item = transform.read() as Output | null) !== null;) batch.push(item);
      if (batch.length > 0) yield batch;
      else if (transform.errored) throw transform.errored;
      else if (!busy || transform.destroyed) return;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  }

  try {
    transform.on('close', () => wake());
    for await (const chunk of source) {
      yield* outputOf((done) => transform.write(chunk, done));
      if (transform.readableEnded) return;
    }
    yield* outputOf((done) => transform.once('end', done).end());
  } finally {
    transform.destroy();
  }
}
