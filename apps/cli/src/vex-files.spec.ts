import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readVexFiles } from './vex-files';

it('numbers statements on through the files, and remembers where each is', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'vex-'));
  try {
    const paths = [join(folder, 'a.json'), join(folder, 'b.json')];
    for (const path of paths)
      await writeFile(path, '{"statements":[{"vulnerability":"CVE-2099-0001","status":"fixed"}]}');
    const { statements, places } = await readVexFiles(paths);
    expect(statements.map(({ number }) => number)).toEqual([1, 2]);
    expect(places).toEqual(paths.map((path) => `${path}: VEX statement 1`));
  } finally {
    await rm(folder, { recursive: true });
  }
});
