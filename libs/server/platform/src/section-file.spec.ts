import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SectionFile, writeSectionFile } from './section-file';

let folder, path;
async function* batches(...all) {
  for (const batch of all) {
    if (batch instanceof Error) throw batch;
    yield Object.entries(batch);
  }
}
async function read(...names) {
  const file = await SectionFile.open(path);
  try {
    return file && names.map((name) => file.read(name)?.toString());
  } finally {
    await file?.close();
  }
}

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'trisage-test-'));
  path = join(folder, 'sections');
  await writeSectionFile(path, batches({ a: 'één', b: '' }, { c: 'three' }));
});
afterEach(() => rm(folder, { recursive: true }));

it('reads each text by its name', async () => {
  expect(await read('c', 'a', 'b', 'd')).toEqual(['three', 'één', '', undefined]);
});

it('keeps the old file when writing fails', async () => {
  await expect(writeSectionFile(path, batches({ a: 'new' }, new Error('No more')))).rejects.toThrow(
    'No more',
  );
  expect([await read('a'), await readdir(folder)]).toEqual([['één'], ['sections']]);
});

it('does not open a file that is cut off anywhere', async () => {
  const bytes = await readFile(path);
  for (let length = 0; length < bytes.length; length++) {
    await writeFile(path, bytes.subarray(0, length));
    expect(await read('a')).toBeNull();
  }
});

it('names the file when a text is damaged', async () => {
  const bytes = await readFile(path);
  bytes[12] ^= 1;
  await writeFile(path, bytes);
  await expect(read('a')).rejects.toThrow(`${path} is damaged`);
});
