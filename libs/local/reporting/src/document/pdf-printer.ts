import { Injectable } from '@nestjs/common';
import { Mutex, workerFile } from '@trisage/server/platform';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { ReportDocument } from './document';

/** Far more than the longest report needs. Under a limit, garbage is collected sooner, which keeps the peak down. */
const LIMITS = { maxOldGenerationSizeMb: 768, maxYoungGenerationSizeMb: 16 };

/** Laying out many pages takes seconds, so each PDF is made in a worker thread, one at a time. */
@Injectable()
export class PdfPrinter {
  private readonly turns = new Mutex();

  print(report: ReportDocument): Promise<Buffer> {
    return this.turns.run(async () => {
      const worker = new Worker(workerFile('pdf'), {
        workerData: report,
        execArgv: [],
        resourceLimits: LIMITS,
      });
      try {
        const [bytes] = (await once(worker, 'message')) as [Uint8Array];
        return Buffer.from(bytes);
      } finally {
        await worker.terminate();
      }
    });
  }
}
