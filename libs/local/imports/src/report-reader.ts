import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Inventory, InventoryEntry, PreparedReport, Sighting } from '@trisage/finding-model';
import { refusalOfFile } from '@trisage/local/estate';
import type { ListedComponents } from '@trisage/scanner-parsers';
import { Mutex, Refusal, workerFile } from '@trisage/server/platform';
import { NEXT, type ReadRequest, type ReportPart } from './report-messages';
import { readSpooled } from './spool';

/** Long enough to stay warm through a pipeline's uploads; then its memory is given back. */
const IDLE_MS = 30_000;

/** Parses reports in a worker thread, one at a time. */
@Injectable()
export class ReportReader implements OnApplicationShutdown {
  private readonly turns = new Mutex();
  private worker: Worker | null = null;
  private idleTimer: NodeJS.Timeout | undefined;

  read(filename: string, request: ReadRequest): Promise<PreparedReport | Inventory> {
    return this.turns.run(async () => {
      clearTimeout(this.idleTimer);
      try {
        return await collect(
          (this.worker ??= new Worker(workerFile('report'), { execArgv: [] })),
          filename,
          request,
        );
      } catch (error) {
        if (!(error instanceof Refusal)) await this.stopWorker();
        if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
        const advice = 'Split it, or raise --max-old-space-size in NODE_OPTIONS.';
        throw new Refusal(
          'too_large',
          `${filename}: there is not enough memory to read it. ${advice}`,
          'file',
        );
      } finally {
        this.idleTimer = setTimeout(() => void this.stopWorker(), IDLE_MS);
      }
    });
  }

  onApplicationShutdown(): Promise<void> {
    return this.turns.run(() => {
      clearTimeout(this.idleTimer);
      return this.stopWorker();
    });
  }

  private async stopWorker(): Promise<void> {
    const { worker } = this;
    this.worker = null;
    await worker?.terminate();
  }
}

async function collect(
  worker: Worker,
  filename: string,
  request: ReadRequest,
): Promise<PreparedReport | Inventory> {
  const { flaws, assets }: Pick<PreparedReport, 'flaws' | 'assets'> = { flaws: new Map(), assets: [] };
  const entries: InventoryEntry[] = [];
  for (worker.postMessage(request); ; worker.postMessage(NEXT)) {
    const [part] = (await once(worker, 'message')) as [ReportPart];
    if (part.type === 'end') return { ...part.header, flaws, assets };
    if (part.type === 'inventory end') return { entries, warnings: part.warnings };
    if (part.type === 'refused') {
      const { kind, message, field } = refusalOfFile(filename, part);
      throw new Refusal(kind, message, field, part.isUnmappedCsv ? { fields: { code: 'UNMAPPED_CSV' } } : {});
    }
    if (part.type === 'flaws') for (const flaw of part.flaws) flaws.set(flaw.digest, flaw);
    else if (part.type === 'entries') entries.push(...part.entries);
    else
      for (const { coverage, components, ...spooled } of part.assets)
        assets.push({
          coverage,
          items: spooled.items,
          sightings: () => readSpooled<Sighting>(request.spoolFd, spooled),
          components: components && (() => readSpooled(request.spoolFd, components)[0] as ListedComponents),
        });
  }
}
