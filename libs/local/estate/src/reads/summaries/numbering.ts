import { getOrCreate } from '@trisage/collections';

/** Numbers what many assets have in common, so that their summaries hold and add up only numbers. */
export class Numbering<Item> {
  /** By number. */
  readonly items: Item[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(key: string, create: () => Item): number {
    return getOrCreate(this.numbers, key, () => this.items.push(create()) - 1);
  }
}
