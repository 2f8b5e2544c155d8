import { Readable } from 'node:stream';
import { text as readAll } from 'node:stream/consumers';
import { decodeText, InputError, parseJson, readJson } from '@trisage/text-streams';

const MAX_BYTES = 16 * 1024 * 1024;

/** The one value of a JSON file, or each value of a JSON lines file. */
export async function readJsonDocuments(bytes: AsyncIterable<Uint8Array>): Promise<unknown[]> {
  const text = await readAll(decodeText(bytes, { maxBytes: MAX_BYTES }));
  const documents: unknown[] = [];
  for await (const items of readJson(Readable.from([text]), { open: () => false })) {
    for (const { value } of items) documents.push(value);
  }
  // The reader passes over stray lines as a tool's log; here one could be a damaged chain.
  if (parseJson(text) === undefined) {
    const stray = text
      .split(/\r\n?|\n/)
      .findIndex((line) => line.trim() !== '' && parseJson(line) === undefined);
    if (stray >= 0)
      throw new InputError('expected one JSON value in the file, or one on each line', `line ${stray + 1}`);
  }
  return documents;
}
