import { isUtf8 } from 'node:buffer';

export interface Decoder {
  write(bytes: Buffer): string;
  end(): string;
}

export const ENCODING_SAMPLE_BYTES = 64;

// Bytes 0x80 to 0x9F. Node 20's TextDecoder reads "windows-1252" as Latin-1, which loses these.
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ';

/** In text read as Latin-1: a well-formed UTF-8 sequence, else one stray byte. */
const SEQUENCE_OR_STRAY =
  /[\xC2-\xDF][\x80-\xBF]|(?:\xE0[\xA0-\xBF]|\xED[\x80-\x9F]|[\xE1-\xEC\xEE\xEF][\x80-\xBF])[\x80-\xBF]|(?:\xF0[\x90-\xBF]|[\xF1-\xF3][\x80-\xBF]|\xF4[\x80-\x8F])[\x80-\xBF]{2}|[\x80-\xFF]/g;

export function decoderFor(sample: Buffer): Decoder {
  const utf16 = utf16VariantOf(sample);
  if (!utf16) return lenientUtf8Decoder();
  const decoder = new TextDecoder(utf16);
  return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

function utf16VariantOf(sample: Buffer): 'utf-16le' | 'utf-16be' | null {
  if (sample[0] === 0xff && sample[1] === 0xfe) return 'utf-16le';
  if (sample[0] === 0xfe && sample[1] === 0xff) return 'utf-16be';

  // Without a mark: these files start with mostly ASCII, in which every other byte is zero.
  let littleEndian = 0;
  let bigEndian = 0;
  for (let at = 0; at + 1 < sample.length; at += 2) {
    if (sample[at] !== 0 && sample[at + 1] === 0) littleEndian++;
    if (sample[at] === 0 && sample[at + 1] !== 0) bigEndian++;
  }
  if (littleEndian > sample.length / 4) return 'utf-16le';
  return bigEndian > sample.length / 4 ? 'utf-16be' : null;
}

/** Falls back to Windows-1252 byte by byte, because scanners paste banners of any encoding into UTF-8. */
function lenientUtf8Decoder(): Decoder {
  let held = Buffer.alloc(0);
  return {
    write(bytes) {
      const joined = held.length === 0 ? bytes : Buffer.concat([held, bytes]);
      const end = endOfWholeCharacters(joined);
      held = Buffer.from(joined.subarray(end));
      return decodeLeniently(joined.subarray(0, end));
    },
    end: () => decodeLeniently(held),
  };
}

function endOfWholeCharacters(bytes: Buffer): number {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes[bytes.length - back] ?? 0;
    if (byte < 0x80) break;
    if (byte < 0xc0) continue;
    const needed = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2;
    return needed > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

function decodeLeniently(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString('utf8');
  return bytes
    .toString('latin1')
    .replace(SEQUENCE_OR_STRAY, (found) =>
      found.length > 1
        ? Buffer.from(found, 'latin1').toString('utf8')
        : (WINDOWS_1252[found.charCodeAt(0) - 0x80] ?? found),
    );
}
