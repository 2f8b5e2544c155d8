import type { LedgerChange } from './ledger-change';
import type { Progress } from './open-changes';
import type { StagedRows } from './staged-rows';

/** After these, edits wait, so that a stream of them cannot keep a change from ever committing. */
const ROUNDS_SHARED = 3;

export interface Steps<Item, Result> {
  /** For those who watch: "Importing weekly.nessus". */
  task: string;
  /** Each item stands for one asset. */
  batches: readonly (readonly Item[])[];
  assetIdOf(item: Item): number;
  /** It must read its assets afresh, and have no effect but its writes and its result, since it may be run again. */
  work(batch: readonly Item[]): Promise<Result>;
  onProgress?: (progress: Progress) => void;
}

/**
 * Works through many assets and lets other changes in between. A step whose assets someone has edited meanwhile is
 * taken back and made again, so the outcome is that of the edit coming first. The caller then commits in the same turn.
 */
export async function inSteps<Item, Result>(
  change: LedgerChange,
  steps: Steps<Item, Result>,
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
    for (const at of [...due]) {
      for (const assetId of round <= ROUNDS_SHARED ? await change.shareTurn(progress) : []) {
        const stale = stepOfAsset.get(assetId);
        if (stale !== undefined) due.add(stale);
      }
      const [batch = [], earlier] = [batches[at], made.get(at)];
      if (earlier) await change.takeBack(earlier.staged);
      else progress.done += batch.length;
      const result = await steps.work(batch);
      made.set(at, { result, staged: await change.endStep() });
      due.delete(at);
      steps.onProgress?.(progress);
    }
  }
  return [...made.values()].map(({ result }) => result);
}
