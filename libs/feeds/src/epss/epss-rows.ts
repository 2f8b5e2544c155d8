import type { EpssSnapshot } from '../types';

/** Rows as they come in a file, kept in columns. */
export class EpssRows {
  private readonly keys: number[] = [];
  private readonly scores: number[] = [];
  private readonly percentiles: number[] = [];

  add(key: number, score: number, percentile: number): void {
    this.keys.push(key);
    this.scores.push(score);
    this.percentiles.push(percentile);
  }

  /** Ordered by key. Of rows with the same key the first is kept, and `onRepeat` is called for the others. */
  sorted(onRepeat: (key: number) => void): Pick<EpssSnapshot, 'keys' | 'scores' | 'percentiles'> {
    const keyAt = (row: number): number => this.keys[row] ?? NaN;
    let previous = NaN;
    const order = this.keys
      .map((_key, row) => row)
      .sort((a, b) => keyAt(a) - keyAt(b))
      .filter((row) => {
        const isRepeat = keyAt(row) === previous;
        previous = keyAt(row);
        if (isRepeat) onRepeat(previous);
        return !isRepeat;
      });
    const inOrder = (column: number[]): Float64Array =>
      new Float64Array(order.map((row) => column[row] ?? NaN));
    return { keys: inOrder(this.keys), scores: inOrder(this.scores), percentiles: inOrder(this.percentiles) };
  }
}
