import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { feedError, noSkips, useScratchFolder } from '../fixtures/reading';
import { readKev } from '../kev/read-kev';
import { fileAt, listFeedFiles } from './feed-files';

const folder = useScratchFolder();
const at = (path: string) => join(folder(), path);
const list = async (path: string) =>
  (await listFeedFiles(at(path))).map(({ name }) => relative(folder(), name));

describe('listFeedFiles', () => {
  it('lists a tree in order, past hidden entries and bad links', async () => {
    for (const path of ['a', '.git']) mkdirSync(at(path));
    for (const path of ['b.json', 'a/z.csv', '.git/config', '.hidden']) writeFileSync(at(path), '');
    symlinkSync(folder(), at('a/loop'));
    symlinkSync(at('self'), at('self'));
    symlinkSync(at('gone'), at('dangling'));
    symlinkSync(at('b.json'), at('c.json'));
    expect(await list('.')).toEqual([join('a', 'z.csv'), 'b.json', 'c.json']);
    expect(await list('.hidden')).toEqual(['.hidden']);
  });

  it('names a path that is missing, as the readers do', async () => {
    const error = feedError(`${at('gone')}: there is no such file or folder`);
    await expect(list('gone')).rejects.toEqual(error);
    await expect(readKev(fileAt(at('gone')), noSkips)).rejects.toEqual(error);
  });
});
