import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { decodeText, type DecodeOptions, InputError, InputTooLargeError, peekText, readHead } from '../index';

const TEXT = 'host;name\r\n1;Zoë “€” 漢 😀\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

async function* inChunks(bytes: Buffer, size: number) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function decode(bytes: Buffer, size = Infinity, options?: DecodeOptions) {
  return (await Readable.from(decodeText(inChunks(bytes, size), options)).toArray()).join('');
}

function watched(bytes: Buffer) {
  const state = { closed: false, chunks: 0 };
  async function* source() {
    try {
      for (;;) {
        state.chunks++;
        yield bytes;
      }
    } finally {
      state.closed = true;
    }
  }
  return { state, source: source() };
}

describe('decodeText', () => {
  it.each([
    ['UTF-8', Buffer.from(TEXT)],
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
    ['UTF-16 LE with a mark', utf16(`\uFEFF${TEXT}`)],
    ['UTF-16 BE with a mark', utf16(`\uFEFF${TEXT}`).swap16()],
    ['UTF-16 LE', utf16(TEXT)],
    ['UTF-16 BE', utf16(TEXT).swap16()],
    ['gzipped UTF-16', gzipSync(utf16(TEXT))],
    ['gzip in two members', Buffer.concat([gzipSync(TEXT.slice(0, 5)), gzipSync(TEXT.slice(5))])],
    ['gzip padded with zeros', Buffer.concat([gzipSync(TEXT), Buffer.alloc(20)])],
    ['text with NULs', Buffer.from(TEXT.replace('name', 'na\0me'))],
  ])('reads %s in chunks of any size', async (_name, bytes) => {
    for (const size of [1, 2, 3, 7, Infinity]) expect(await decode(bytes, size)).toBe(TEXT);
  });

  it('reads stray Windows-1252 bytes late in UTF-8, and at its very end', async () => {
    const start = 'é'.repeat(100_000);
    const bytes = Buffer.concat([Buffer.from(start), Buffer.from([0x93, 0x80, 0x94, 0x20, 0xe9])]);
    expect(await decode(bytes)).toBe(`${start}“€” é`);
  });

  it.each([
    ['UTF-8', Buffer.from('Zoë “€”')],
    ['Windows-1252', Buffer.from('Zo\xeb \x93\x80\x94', 'latin1')],
  ])('reads %s whose first accent comes late in a large file', async (_name, end) => {
    const start = 'plain\n'.repeat(100_000);
    expect(await decode(Buffer.concat([Buffer.from(start), end]))).toBe(start + 'Zoë “€”');
  });

  it('decodes any bytes alike however they are split', () =>
    fc.assert(
      fc.asyncProperty(
        fc.uint8Array({ maxLength: 200, size: 'max' }),
        fc.integer({ min: 1, max: 9 }),
        async (tail, size) => {
          const bytes = Buffer.concat([Buffer.from('x'), tail]);
          expect(await decode(bytes, size)).toBe(await decode(bytes));
        },
      ),
      { seed: 1 },
    ));

  it('refuses cut-off and corrupt gzip', async () => {
    const zipped = gzipSync(TEXT);
    await expect(decode(zipped.subarray(0, -3))).rejects.toThrow(/cut off/);
    await expect(decode(zipped.fill(0xff, 12, 20))).rejects.toThrow(InputError);
  });

  it('does not blame the file for a failure of the source', async () => {
    const failure = new Error('connection reset');
    async function* source() {
      yield gzipSync(TEXT).subarray(0, 15);
      throw failure;
    }
    await expect(readHead(source(), 100)).rejects.toBe(failure);
  });

  it('applies the limit to the unzipped size', async () => {
    const zipped = gzipSync('x'.repeat(1_000_000));
    expect(await decode(zipped, 100, { maxBytes: 1_000_000 })).toHaveLength(1_000_000);
    await expect(decode(zipped, 100, { maxBytes: 999_999 })).rejects.toThrow(InputTooLargeError);
  });
});

describe('looking at the start', () => {
  it.each([
    ['plain', Buffer.from(TEXT.repeat(9))],
    ['gzipped', gzipSync(TEXT.repeat(9))],
  ])('readHead reads only the start of a %s file, and closes it', async (_name, bytes) => {
    const { state, source } = watched(bytes);
    expect(await readHead(source, 4)).toBe('host');
    expect(state).toEqual({ closed: true, chunks: 1 });
  });

  it('peekText gives the head back with the rest', async () => {
    const { head, text } = await peekText(Readable.from(['ab', 'cd', 'ef']), 3);
    expect(head).toBe('abc');
    expect(await Readable.from(text).toArray()).toEqual(['ab', 'cd', 'ef']);
  });
});
