import { readSync } from 'node:fs';

const CHUNK_BYTES = 256 * 1024;

/** Reads an open file from its start, and leaves it open. */
export async function* bytesOf(fd: number): AsyncGenerator<Uint8Array> {
  for (let position = 0; ;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = readSync(fd, chunk, 0, CHUNK_BYTES, position);
    if (length === 0) return;
    position += length;
    yield chunk.subarray(0, length);
  }
}
