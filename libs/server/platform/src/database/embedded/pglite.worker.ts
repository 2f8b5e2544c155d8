// Runs PostgreSQL off the main thread. Each message is wire protocol in and out; null closes it.
import type { PGlite } from '@electric-sql/pglite';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { closeDurablePglite, openDurablePglite } from './durable-pglite';

/** Not `execProtocolRaw`, which also parses every row and keeps it for as long as the process lives. */
async function exchange(database: PGlite, request: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  await database.execProtocolRawStream(request, {
    syncToFs: false,
    onRawData: (chunk) => chunks.push(chunk.slice()),
  });
  const reply = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    reply.set(chunk, offset);
    offset += chunk.length;
  }
  return reply;
}

async function serve(port: MessagePort, dataDir: string): Promise<void> {
  const database = await openDurablePglite(dataDir);
  port.on('message', (request: Uint8Array | null) => {
    if (request === null) void closeDurablePglite(database, dataDir).then(() => process.exit());
    else void exchange(database, request).then((reply) => port.postMessage(reply, [reply.buffer]));
  });
  port.postMessage(new Uint8Array());
}

if (parentPort) void serve(parentPort, workerData as string);
