// Runs PostgreSQL off the main thread. Each message is wire protocol in and out; null closes it.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { openDurablePglite } from './durable-pglite';

async function serve(port: MessagePort, dataDir: string): Promise<void> {
  const database = await openDurablePglite(dataDir);
  port.on('message', (request: Uint8Array | null) => {
    if (request === null) {
      void database.close().then(() => process.exit());
      return;
    }
    const reply = database.execProtocolRawSync(request);
    port.postMessage(reply, [reply.buffer as ArrayBuffer]);
  });
  port.postMessage(new Uint8Array());
}

if (parentPort) void serve(parentPort, workerData as string);
