import { isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { peek } from '../peek';

const SAMPLE_BYTES = 64;
/** In bytes read as Latin-1: what may be one UTF-8 character, or else one byte that is not ASCII. */
const NON_ASCII = /[\xC2-\xDF][\x80-\xBF]|[\xE0-\xEF][\x80-\xBF]{2}|[\xF0-\xF4][\x80-\xBF]{3}|[\x80-\xFF]/g;
const UNFINISHED_CHARACTER = /[\xC2-\xF4][\x80-\xBF]{0,2}$/;
const WINDOWS_1252 = new TextDecoder('windows-1252');

/**
 * Decodes UTF-16, or UTF-8 in which any byte may be Windows-1252. Charset detectors choose one encoding
 * from the start of a file, so they misread a report whose first accent comes late, or that mixes the two.
 */
export async function* decodeBytes(source: AsyncIterable<Buffer>): AsyncIterable<string> {
  const { seen, all } = await peek(source, SAMPLE_BYTES);
  const utf16 = utf16DecoderFor(Buffer.concat(seen).subarray(0, SAMPLE_BYTES));
  if (utf16) {
    for await (const chunk of all) yield utf16.decode(chunk, { stream: true });
    yield utf16.decode();
    return;
  }
  let rest = '';
  for await (const chunk of all) {
    const bytes = rest ? Buffer.concat([Buffer.from(rest, 'latin1'), chunk]) : chunk;
    rest = UNFINISHED_CHARACTER.exec(bytes.subarray(-3).toString('latin1'))?.[0] ?? '';
    yield decodeUtf8(bytes.subarray(0, bytes.length - rest.length));
  }
  yield decodeUtf8(Buffer.from(rest, 'latin1'));
}

/** Without a byte order mark, UTF-16 shows in the zero byte that each ASCII character has. */
function utf16DecoderFor(start: Buffer): TextDecoder | null {
  const hasZerosAt = (side: number): boolean =>
    start.filter((byte, at) => at % 2 === side && byte === 0 && start[at ^ 1]).length > start.length / 4;
  const mark = start.toString('hex', 0, 2);
  if (mark === 'fffe' || hasZerosAt(1)) return new TextDecoder('utf-16le');
  return mark === 'feff' || hasZerosAt(0) ? new TextDecoder('utf-16be') : null;
}

function decodeUtf8(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(NON_ASCII, (found) => {
    const character = Buffer.from(found, 'latin1');
    // Without `stream`, Node 20 takes a shortcut that reads Windows-1252 as Latin-1.
    return isUtf8(character) ? character.toString() : WINDOWS_1252.decode(character, { stream: true });
  });
}
