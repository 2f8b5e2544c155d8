import fc from 'fast-check';
import { generateKeyPairSync } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { ArchiveError, checkArchive, entriesOf, withSeal } from './archive';

const HEAD = { format: 'trisage-bundle', version: 1 };
const [ours, theirs] = [generateKeyPairSync('ed25519'), generateKeyPairSync('ed25519')];

async function archive(entries, key = null, head = HEAD) {
  let text = '';
  for await (const line of withSeal(
    [head, ...entries].map((entry) => JSON.stringify(entry)),
    key,
  ))
    text += `${line}\n`;
  return Buffer.from(text);
}
const opener = (bytes, size = 64) =>
  async function* () {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  };

it('gives back any entries, zipped or not', async () => {
  const entries = fc.array(fc.record({ text: fc.string({ unit: 'binary' }) }));
  await fc.assert(
    fc.asyncProperty(entries, fc.boolean(), async (given, isZipped) => {
      const bytes = await archive(given, ours.privateKey);
      const open = isZipped ? opener(gzipSync(bytes), 4096) : opener(bytes);
      expect(await checkArchive(open, HEAD, ours.publicKey)).toEqual(HEAD);
      const read = [];
      for await (const entry of entriesOf(open)) read.push(entry);
      expect(read).toEqual(given);
    }),
    { seed: 9, numRuns: 20 },
  );
});

it('refuses a file that is cut or altered anywhere', async () => {
  const bytes = await archive([{ text: 'one' }, { text: 'two' }], ours.privateKey);
  for (let at = 0; at < bytes.length - 8; at++) {
    await expect(checkArchive(opener(bytes.subarray(0, at)), HEAD)).rejects.toThrow(ArchiveError);
    const altered = Buffer.from(bytes).fill(bytes[at] === 65 ? 66 : 65, at, at + 1);
    await expect(checkArchive(opener(altered), HEAD, ours.publicKey)).rejects.toThrow(ArchiveError);
  }
  await expect(checkArchive(opener(gzipSync(bytes).subarray(0, -20), 4096), HEAD)).rejects.toThrow(
    'it is cut off',
  );
});

it.each([
  ['it is not signed', null, HEAD],
  ['signed with another key', theirs.privateKey, HEAD],
  ['a newer release', ours.privateKey, { ...HEAD, version: 2 }],
  ['it is not a Trisage bundle', ours.privateKey, { ...HEAD, format: 'trisage-backup' }],
])('says "%s"', async (message, key, head) => {
  await expect(checkArchive(opener(await archive([], key, head)), HEAD, ours.publicKey)).rejects.toThrow(
    message,
  );
});
