import { newAsset } from '@trisage/finding-model';
import { Platform, Settings } from '@trisage/server/platform';
import { testDatabase } from '@trisage/testing';
import { ASSETS, selectAssets } from '../tables/assets.table';
import { Ledger } from './ledger';
import { LedgerChange } from './ledger-change';

let database, platform, ledger;

const host = (id, name) => newAsset(id, 'host', { name, aliases: [], addresses: [] });
const names = async () => (await selectAssets(platform.database, 'ORDER BY id')).map(({ name }) => name);
const storedRows = async () => (await platform.database.query('SELECT count(*) FROM asset_row'))[0].count;

beforeAll(async () => {
  database = await testDatabase();
  platform = await Platform.open(new Settings(database.env));
  ledger = new Ledger(platform);
});

beforeEach(async () => {
  await platform.database.query('TRUNCATE asset_row');
  await ledger.change((change) => change.insert(ASSETS, [host(1, 'one'), host(2, 'two')]));
});

afterAll(async () => {
  await ledger.idle();
  await platform.close();
  await database.drop();
});

const rewrite = async (change) => {
  await change.replace(ASSETS, [host(1, 'uno')]);
  await change.remove(ASSETS, [2]);
  await change.insert(ASSETS, [host(3, 'three')]);
};

it('shows a change all at once, and keeps no replaced row', async () => {
  await ledger.change(async (change) => {
    await rewrite(change);
    expect(await names()).toEqual(['one', 'two']);
  });
  expect(await names()).toEqual(['uno', 'three']);
  expect(await storedRows()).toBe(2);
});

it('never shows a change that failed, not even when the next one commits', async () => {
  const many = Array.from({ length: 2_500 }, (_, index) => host(10 + index, 'lost'));
  const failing = ledger.change(async (change) => {
    await rewrite(change);
    await change.insert(ASSETS, many);
    throw new Error('The disk is full');
  });
  await expect(failing).rejects.toThrow('The disk is full');
  expect(await names()).toEqual(['one', 'two']);

  await ledger.change((change) => change.insert(ASSETS, [host(4, 'four')]));
  expect(await names()).toEqual(['one', 'two', 'four']);
  expect(await storedRows()).toBe(3);
});

it('keeps a change whose process died just after the commit, and clears up after it', async () => {
  const [{ generation }] = await platform.database.query('SELECT generation FROM ledger');
  const dying = new LedgerChange(platform.database, generation + 1, {}, false);
  await rewrite(dying);
  await dying.commit();
  expect(await names()).toEqual(['uno', 'three']);

  await ledger.change(async () => undefined);
  expect(await names()).toEqual(['uno', 'three']);
  expect(await storedRows()).toBe(2);
});

it('stops a writer that lost its lock to another', async () => {
  const [{ generation }] = await platform.database.query('SELECT generation FROM ledger');
  const ousted = new LedgerChange(platform.database, generation + 1, {}, false);
  await ousted.insert(ASSETS, [host(5, 'five')]);
  await ledger.change((change) => change.insert(ASSETS, [host(6, 'six')]));

  await expect(ousted.commit()).rejects.toThrow('lock');
  expect(await names()).toEqual(['one', 'two', 'six']);
});

it('writes nothing in a dry run', async () => {
  await ledger.change(rewrite, { dryRun: true });
  expect(await names()).toEqual(['one', 'two']);
  expect(await storedRows()).toBe(2);
});
