/** Reads chunks until they are `length` long together. `all` gives them again, then the rest. */
export async function peek<Chunk extends { length: number }>(
  source: AsyncIterable<Chunk>,
  length: number,
): Promise<{ seen: Chunk[]; all: AsyncIterableIterator<Chunk>; close(): Promise<void> }> {
  const iterator = source[Symbol.asyncIterator]();
  const seen: Chunk[] = [];
  let ended = false;
  for (let total = 0; total < length && !ended;) {
    const next = await iterator.next();
    if (next.done) ended = true;
    else total += (seen[seen.length] = next.value).length;
  }

  const unread = seen.toReversed();
  const close = async (): Promise<void> => {
    unread.length = 0;
    if (ended) return;
    ended = true;
    await iterator.return?.();
  };
  // Not a generator: one that was never started ignores `return`, and would leave the source open.
  const all: AsyncIterableIterator<Chunk> = {
    [Symbol.asyncIterator]: () => all,
    async next() {
      const value = unread.pop();
      if (value !== undefined) return { done: false, value };
      return ended ? { done: true, value: undefined } : iterator.next();
    },
    async return() {
      await close();
      return { done: true, value: undefined };
    },
  };
  return { seen, all, close };
}
