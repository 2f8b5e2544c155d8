import { mkdtemp, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { writeArchive } from './archive-file';

it('removes the drafts that killed processes left in its folder, and nothing else', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'trisage-test-'));
  const minutesOld = { 'killed.1.trisage-partial': 61, 'running.2.trisage-partial': 59, 'other.partial': 61 };
  try {
    for (const [name, minutes] of Object.entries(minutesOld)) {
      const time = new Date(Date.now() - minutes * 60_000);
      await writeFile(join(folder, name), '');
      await utimes(join(folder, name), time, time);
    }
    await writeArchive(join(folder, 'new'), Readable.from(['{}']));
    expect((await readdir(folder)).sort()).toEqual(['new', 'other.partial', 'running.2.trisage-partial']);
  } finally {
    await rm(folder, { recursive: true });
  }
});
