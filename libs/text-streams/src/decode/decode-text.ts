import { createGunzip } from 'node:zlib';
import { InputError, InputTooLargeError } from '../input-error';
import { peek } from '../peek';
import { transformInBatches } from '../transform-in-batches';
import { decodeBytes } from './decode-bytes';

export interface DecodeOptions {
  /** Counted after unzipping. */
  maxBytes?: number;
}

// Larger pieces become large objects in V8's heap, which it is slow to free.
const PIECE_BYTES = 64 * 1024;
const MEGABYTE = 1024 * 1024;

/** Unzips and decodes a file by its content. The text holds no leading byte order mark and no NUL. */
export async function* decodeText(
  bytes: AsyncIterable<Uint8Array>,
  { maxBytes = Infinity }: DecodeOptions = {},
): AsyncIterable<string> {
  let atStart = true;
  for await (let text of decodeBytes(inPieces(unzipped(bytes), maxBytes))) {
    if (text.includes('\0')) text = text.replaceAll('\0', '');
    if (atStart) text = text.replace(/^\uFEFF+/, '');
    if (text === '') continue;
    atStart = false;
    yield text;
  }
}

async function* unzipped(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const { seen, all } = await peek(bytes, 2);
  const [first, second] = Buffer.concat(seen, 2);
  if (first !== 0x1f || second !== 0x8b) {
    yield* all;
    return;
  }

  const gunzip = createGunzip({ chunkSize: 4 * PIECE_BYTES });
  try {
    for await (const batch of transformInBatches<Buffer>(all, gunzip)) yield* batch;
  } catch (error) {
    // A failure of the source, such as a dropped connection, is not a fault of the file.
    if (error !== gunzip.errored) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(
      code === 'Z_BUF_ERROR'
        ? 'the gzip data ends too soon (the file may be cut off)'
        : `the gzip data is corrupt (${message})`,
      `near byte ${gunzip.bytesWritten}`,
    );
  }
}

async function* inPieces(bytes: AsyncIterable<Uint8Array>, maxBytes: number): AsyncIterable<Buffer> {
  let total = 0;
  for await (const chunk of bytes) {
    total += chunk.length;
    if (total > maxBytes) {
      const limit = maxBytes % MEGABYTE === 0 ? `${maxBytes / MEGABYTE} MB` : `${maxBytes} bytes`;
      throw new InputTooLargeError(`the content is larger than the limit of ${limit}`);
    }
    const buffer = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    for (let at = 0; at < buffer.length; at += PIECE_BYTES) yield buffer.subarray(at, at + PIECE_BYTES);
  }
}
