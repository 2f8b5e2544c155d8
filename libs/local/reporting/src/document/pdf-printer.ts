import { Injectable } from '@nestjs/common';
import { Mutex, workerFile } from '@trisage/server/platform';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { ReportDocument } from './document';

/** Laying out many pages takes seconds, so each PDF is made in a worker thread, one at a time. */
@Injectable()
export class PdfPrinter {
  private readonly turns = new Mutex();

  print(report: ReportDocument): Promise<Buffer> {
    return this.turns.run(async () => {
      const worker = new Worker(workerFile('pdf'), { workerData: report, execArgv: [] });
      try {
        const [bytes] = (await once(worker, 'message')) as [Uint8Array];
        return Buffer.from(bytes);
      } finally {
        await worker.terminate();
      }
    });
  }
}
