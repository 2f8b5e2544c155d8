// Parses reports off the main thread, one at a time.
import { inBatches } from '@trisage/collections';
import { looksLikeInventory, readInventory } from '@trisage/finding-model';
import {
  formatOf,
  HEAD_CHARS,
  InputError,
  refuseListOfFindings,
  UnmappedCsvError,
} from '@trisage/scanner-parsers';
import { decodeText, readHead } from '@trisage/text-streams';
import { parentPort } from 'node:worker_threads';
import { bytesOf } from './file-bytes';
import { NEXT, type ReadRequest, type ReportPart } from './report-messages';
import { spoolReport } from './spool-report';

const ITEMS_PER_PART = 1_000;

async function partsOf({ fd, spoolFd, allowInventory, ...options }: ReadRequest): Promise<ReportPart[]> {
  let isInventoryTable = false;
  try {
    const head = allowInventory && !options.format ? await readHead(bytesOf(fd), HEAD_CHARS) : '';
    if (head !== '' && !formatOf(head, options) && looksLikeInventory(head)) {
      // A list of findings with unfamiliar column names is taken for an inventory, and may be refused as one.
      isInventoryTable = !/^\s*[[{]/.test(head);
      if (isInventoryTable) refuseListOfFindings(head, options.mappings);
      const { entries, warnings } = await readInventory(head, decodeText(bytesOf(fd), options));
      const batches = [...inBatches(entries, ITEMS_PER_PART)];
      return [
        ...batches.map((some) => ({ type: 'entries' as const, entries: some })),
        { type: 'inventory end', warnings },
      ];
    }
    const { flaws, assets, header } = await spoolReport(bytesOf(fd), options, spoolFd);
    return [
      ...[...inBatches(flaws, ITEMS_PER_PART)].map((some) => ({
        type: 'flaws' as const,
        flaws: some,
      })),
      ...[...inBatches(assets, ITEMS_PER_PART)].map((some) => ({ type: 'assets' as const, assets: some })),
      { type: 'end', header },
    ];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { message, name } = error;
    return [
      {
        type: 'refused',
        message,
        name,
        isUnmappedCsv: isInventoryTable || error instanceof UnmappedCsvError,
      },
    ];
  }
}

let parts: ReportPart[] = [];

async function answer(message: ReadRequest | typeof NEXT): Promise<void> {
  if (message !== NEXT) parts = await partsOf(message);
  parentPort?.postMessage(parts.shift());
}

parentPort?.on('message', (message: ReadRequest | typeof NEXT) => void answer(message));
