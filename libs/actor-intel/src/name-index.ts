import { nameKey, stemKey } from './names';

interface Named {
  name: string;
  aliases: string[];
}

export interface Found<T> {
  /** Null when the name is ambiguous or unknown. */
  one: T | null;
  all: T[];
}

export class NameIndex<T extends Named> {
  private readonly byKey = new Map<string, T[]>();

  constructor(items: readonly T[]) {
    for (const item of items) this.add(item);
  }

  add(item: T): void {
    for (const key of new Set([item.name, ...item.aliases].map(nameKey))) {
      if (key) this.byKey.set(key, [...(this.byKey.get(key) ?? []), item]);
    }
  }

  /** An actor's own name means that actor, even if another has it as an alias. */
  find(name: string): Found<T> {
    const key = this.byKey.has(nameKey(name)) ? nameKey(name) : stemKey(name);
    const holders = this.byKey.get(key) ?? [];
    const owners = holders.filter((holder) => nameKey(holder.name) === key);
    const [one = null, ...rivals] = owners.length > 0 ? owners : holders;
    return { one: rivals.length === 0 ? one : null, all: [...new Set([...owners, ...holders])] };
  }
}
