import { knownMigrations, Platform, Settings, withSeal, writeArchive } from '@trisage/server/platform';
import { testDatabase } from '@trisage/testing';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { backUp, restore } from '.';

const OPTIONS = { userTables: ['account'] };
const FORCED = { ...OPTIONS, force: true, withoutSecrets: true };
const MIGRATIONS = knownMigrations().map(({ name }) => name);
const ACCOUNT = {
  table: 'account',
  columns: ['email', 'tier', 'created_at'],
  rows: [['old@example.com', 'scale', '2026-01-01 00:00:00+00']],
};
let database, platform;

const pathOf = (name) => join(database.dataDir, name);
const accounts = () => platform.database.query('SELECT email, entitlements FROM account');
async function written(migrations, ...entries) {
  const head = { format: 'trisage-backup', version: 1, release: '9.0.0', migrations };
  await writeArchive(pathOf('written'), withSeal([head, ...entries].map((entry) => JSON.stringify(entry))));
  return pathOf('written');
}

beforeAll(async () => {
  database = await testDatabase();
  platform = await Platform.open(new Settings(database.env));
});
beforeEach(async () => {
  await restore(platform, await written(MIGRATIONS.slice(0, 2), ACCOUNT), FORCED);
  await backUp(platform, pathOf('own'), OPTIONS);
});
afterAll(() => platform.close().finally(database.drop));

it('brings a backup of an older schema up to date, and restores its own', async () => {
  await platform.database.query('DELETE FROM account');
  await restore(platform, pathOf('own'), FORCED);
  expect(await accounts()).toEqual([{ email: 'old@example.com', entitlements: [] }]);
});

it('changes nothing when it refuses to restore', async () => {
  await writeFile(pathOf('cut'), (await readFile(pathOf('own'))).subarray(0, -100));
  await expect(restore(platform, pathOf('own'), OPTIONS)).rejects.toThrow(/--force/);
  await expect(restore(platform, pathOf('cut'), FORCED)).rejects.toThrow(/cut off/);
  await expect(
    restore(platform, await written([...MIGRATIONS, 'Later0000000009999']), FORCED),
  ).rejects.toThrow(/newer release/);
  await expect(
    restore(
      platform,
      await written(MIGRATIONS, { table: 'licence', columns: ['email'], rows: [['no tier']] }),
      FORCED,
    ),
  ).rejects.toThrow(/null/);
  await platform.database.query('CREATE VIEW their_dashboard AS SELECT band FROM finding');
  await expect(restore(platform, pathOf('own'), FORCED)).rejects.toThrow(/Drop those.*their_dashboard/s);
  await platform.database.query('DROP VIEW their_dashboard');
  expect(await accounts()).toHaveLength(1);
});

it('replaces nothing but a backup, and not with an empty one', async () => {
  await writeFile(pathOf('notes.txt'), 'Not a backup.');
  await expect(backUp(platform, database.dataDir, OPTIONS)).rejects.toThrow(/is a folder/);
  await expect(backUp(platform, pathOf('missing/backup'), OPTIONS)).rejects.toThrow(/no folder .*missing$/);
  await expect(backUp(platform, pathOf('notes.txt'), OPTIONS)).rejects.toThrow(/not a Trisage backup/);
  await restore(platform, await written(MIGRATIONS), FORCED);
  await expect(backUp(platform, pathOf('own'), OPTIONS)).rejects.toThrow(/not replaced.* is empty/);
});
