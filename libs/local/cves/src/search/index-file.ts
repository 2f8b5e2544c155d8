import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import type { TableArrays } from './entry-table';

// A line of JSON, padded so that what follows is aligned, then the arrays as they lie in memory.
const ALIGNMENT = Float64Array.BYTES_PER_ELEMENT;

/** How far an index has read the catalog. */
export interface IndexState {
  position: number;
  scoredFor: string | null;
}

type Head = { version: string; state: IndexState; cells: number; rows: number; pools: number[] };

/** Whole or not at all. One process at a time may write a path. */
export async function writeIndexFile(
  path: string,
  version: string,
  state: IndexState,
  { cells, poolOfRow, pools }: TableArrays,
): Promise<void> {
  const head: Head = {
    version,
    state,
    cells: cells.length,
    rows: poolOfRow.length,
    pools: pools.map(({ length }) => length),
  };
  const text = JSON.stringify(head);
  const line = `${text.padEnd(Math.ceil((text.length + 1) / ALIGNMENT) * ALIGNMENT - 1)}\n`;
  const arrays = [cells, poolOfRow, ...pools].map((array) =>
    Buffer.from(array.buffer, array.byteOffset, array.byteLength),
  );
  const draft = `${path}.new`;
  try {
    await writeFile(draft, [line, ...arrays], { mode: 0o600, flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Null unless there is a whole file of this version. */
export async function readIndexFile(
  path: string,
  version: string,
): Promise<{ state: IndexState; arrays: TableArrays } | null> {
  try {
    const bytes = await readFile(path);
    let at = bytes.indexOf('\n') + 1;
    const head = JSON.parse(bytes.toString('utf8', 0, at)) as Head;
    if (head.version !== version) return null;
    const next = <T extends ArrayBufferView>(
      Kind: new (buffer: ArrayBuffer, offset: number, length: number) => T,
      length: number,
    ): T => {
      const array = new Kind(bytes.buffer, bytes.byteOffset + at, length);
      at += array.byteLength;
      return array;
    };
    const [cells, poolOfRow] = [next(Float64Array, head.cells), next(Int32Array, head.rows)];
    const pools = head.pools.map((length) => next(Uint32Array, length));
    return at === bytes.length ? { state: head.state, arrays: { cells, poolOfRow, pools } } : null;
  } catch {
    return null;
  }
}
