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
  /** Tried in this order, so "Lazarus" finds "Lazarus Group" only if nobody has that very name. */
  private readonly tables = [nameKey, stemKey].map((keyOf) => ({ keyOf, byKey: new Map<string, T[]>() }));

  constructor(items: readonly T[]) {
    for (const item of items) this.add(item);
  }

  add(item: T): void {
    for (const { keyOf, byKey } of this.tables) {
      for (const key of new Set([item.name, ...item.aliases].map(keyOf))) {
        if (key) byKey.set(key, [...(byKey.get(key) ?? []), item]);
      }
    }
  }

  /** An actor's own name means that actor, even if another has it as an alias. */
  find(name: string): Found<T> {
    for (const { keyOf, byKey } of this.tables) {
      const holders = byKey.get(keyOf(name));
      if (!holders) continue;
      const owners = holders.filter((holder) => keyOf(holder.name) === keyOf(name));
      const [one = null, ...rivals] = owners.length > 0 ? owners : holders;
      return { one: rivals.length === 0 ? one : null, all: [...new Set([...owners, ...holders])] };
    }
    return { one: null, all: [] };
  }
}
