import { decodeText, InputError, readJson } from '@trisage/text-streams';

const MAX_BYTES = 16 * 1024 * 1024;

/** The one value of a JSON file, or each value of a JSON lines file. */
export async function readJsonDocuments(bytes: AsyncIterable<Uint8Array>): Promise<unknown[]> {
  let text = '';
  async function* kept(): AsyncIterable<string> {
    for await (const piece of decodeText(bytes, { maxBytes: MAX_BYTES })) {
      text += piece;
      yield piece;
    }
  }
  const documents: unknown[] = [];
  for await (const items of readJson(kept(), { open: () => false })) {
    for (const { value } of items) documents.push(value);
  }
  // The reader passes over stray lines as a tool's log; here one could be a damaged chain.
  if (!isJson(text)) {
    const stray = text.split(/\r\n?|\n/).findIndex((line) => line.trim() !== '' && !isJson(line));
    if (stray >= 0)
      throw new InputError('expected one JSON value in the file, or one on each line', `line ${stray + 1}`);
  }
  return documents;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text.trim());
    return true;
  } catch {
    return false;
  }
}
