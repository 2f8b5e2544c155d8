import { getOrCreate } from '@trisage/collections';

/** One asset's amounts, each with the number of the item that it is of. */
export interface NumberedAmounts {
  numbers: Int32Array;
  amounts: Float64Array;
}

/** Numbers what many assets have in common, so that their summaries hold and add up only numbers. */
export class Numbering<Item> {
  /** By number. */
  readonly items: Item[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(key: string, create: () => Item): number {
    return getOrCreate(this.numbers, key, () => this.items.push(create()) - 1);
  }

  /** Each item's total, by number. */
  sumsOf(assets: readonly NumberedAmounts[]): Float64Array {
    const sums = new Float64Array(this.items.length);
    for (const { numbers, amounts } of assets) {
      for (let at = 0; at < numbers.length; at++) {
        const number = numbers[at] ?? 0;
        sums[number] = (sums[number] ?? 0) + (amounts[at] ?? 0);
      }
    }
    return sums;
  }
}
