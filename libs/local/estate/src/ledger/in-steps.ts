import type { LedgerChange } from './ledger-change';
import type { Progress } from './open-changes';
import type { StagedRows } from './staged-rows';

/** After these, edits wait, so that a stream of them cannot keep a change from ever committing. */
const ROUNDS_SHARED = 3;

export interface Steps<Item, Read, Result> {
  /** For those who watch: "Importing weekly.nessus". */
  task: string;
  /** Each item stands for one asset. */
  batches: readonly (readonly Item[])[];
  assetIdOf(item: Item): number;
  /** Reads its assets afresh. It runs before the last step is sent, so that working and writing can overlap. */
  read(batch: readonly Item[]): Promise<Read>;
  /** It must have no effect but its writes and its result, since it may be run again. */
  work(read: Read): Promise<Result>;
  onProgress?: (progress: Progress) => void;
}

/**
 * Works through many assets and lets other changes in between. A step whose assets someone has edited meanwhile is
 * taken back and made again, so the outcome is that of the edit coming first. The caller then commits in the same turn.
 */
export async function inSteps<Item, Read extends object, Result>(
  change: LedgerChange,
  steps: Steps<Item, Read, Result>,
): Promise<Result[]> {
  const { task, batches } = steps;
  const stepOfAsset = new Map(
    batches.flatMap((batch, at) => batch.map((item) => [steps.assetIdOf(item), at])),
  );
  const made = new Map<number, { staged: StagedRows; result: Result }>();
  const due = new Set(batches.keys());
  const progress: Progress = { task, unit: 'assets', done: 0, total: stepOfAsset.size };
  await change.endStep();

  for (let round = 1; due.size > 0; round++) {
    const order = [...due];
    let readAhead: Read | undefined;
    for (const [position, at] of order.entries()) {
      for (const assetId of round <= ROUNDS_SHARED ? await change.shareTurn(progress) : []) {
        const stale = stepOfAsset.get(assetId);
        if (stale !== undefined) due.add(stale);
        if (stale === at) readAhead = undefined;
      }
      const [batch = [], earlier] = [batches[at], made.get(at)];
      if (earlier) await change.takeBack(earlier.staged);
      else progress.done += batch.length;
      const result = await steps.work(readAhead ?? (await steps.read(batch)));
      const next = batches[order[position + 1] ?? -1];
      readAhead = next && (await steps.read(next));
      made.set(at, { result, staged: await change.endStep() });
      due.delete(at);
      steps.onProgress?.(progress);
    }
  }
  return [...made.values()].map(({ result }) => result);
}
