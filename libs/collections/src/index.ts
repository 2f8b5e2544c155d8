const MAX_CACHED = 20_000;

export function* inBatches<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) getOrCreate(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** As `groupBy`, for items that belong to several groups. */
export function groupByEach<T, K>(items: Iterable<T>, keysOf: (item: T) => Iterable<K>): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) for (const key of keysOf(item)) getOrCreate(groups, key, () => []).push(item);
  return groups;
}

/** By code unit, which unlike `localeCompare` is the same on every machine and in the database. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function distinct<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** The first of the items that sort last. */
export function maxBy<T>(items: Iterable<T>, rank: (item: T) => number | string): T | undefined {
  let best: { item: T; rank: number | string } | undefined;
  for (const item of items) {
    const itemRank = rank(item);
    if (!best || itemRank > best.rank) best = { item, rank: itemRank };
  }
  return best?.item;
}

/** The latest of some ISO 8601 days or times, which sort as text. */
export function latestOf(times: Iterable<string | null | undefined>): string | null {
  return maxBy(times, (time) => time ?? '') ?? null;
}

/** Runs a generator to its end, and returns its result. */
export function runSteps<T>(steps: Generator<void, T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** As `runSteps`, but yields to the event loop after each step, and awaits `between`. */
export async function runStepsAsync<T>(
  steps: Generator<void, T>,
  between?: () => Promise<unknown>,
): Promise<T> {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    await new Promise(setImmediate);
    await between?.();
  }
}

/** Caches a function of texts, which reports repeat a great deal. Callers share the results, and must not change them. */
export function memoize<Texts extends (string | null)[], Result>(
  work: (...texts: Texts) => Result,
): (...texts: Texts) => Result {
  const results = new Map<string, Result>();
  return (...texts) => {
    if (results.size >= MAX_CACHED) results.clear();
    return getOrCreate(results, texts.join('\0'), () => work(...texts));
  };
}

export function getOrCreate<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}
