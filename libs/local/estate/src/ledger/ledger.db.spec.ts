import { newAsset } from '@trisage/finding-model';
import { Platform, Settings } from '@trisage/server/platform';
import { testDatabase } from '@trisage/testing';
import { assetsChangedSince, EventLog } from '../event-log';
import { ASSETS, selectAssets } from '../tables/assets.table';
import { setTimeout as delay } from 'node:timers/promises';
import { inSteps } from './in-steps';
import { Ledger } from './ledger';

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

it('hides pending rows in a way that the planner does not take for hiding nearly all', async () => {
  const views = ['scan_import', 'asset', 'asset_event', 'observation', 'finding', 'finding_change'];
  const rows = await platform.database.query(
    `SELECT viewname FROM pg_views WHERE viewname = ANY($1) AND definition LIKE '%NULLIF(%born = ANY%'`,
    [views],
  );
  expect(rows.map(({ viewname }) => viewname).sort()).toEqual(views.sort());
});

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
  await ledger.change(async (change) => {
    change.close = () => change.registration.lock.release();
    await rewrite(change);
  });
  expect([await names(), await storedRows()]).toEqual([['uno', 'three'], 4]);
  await ledger.sweep();
  expect([await names(), await storedRows()]).toEqual([['uno', 'three'], 2]);
});

it('stops a writer that lost its lock to another', async () => {
  const ousted = ledger.change(async (change) => {
    await change.insert(ASSETS, [host(5, 'five')]);
    await change.endStep();
    await change.writing;
    await change.turn.end();
    await ledger.change((other) => other.insert(ASSETS, [host(6, 'six')]), { access: 'edit' });
  });
  await expect(ousted).rejects.toThrow('lock');
  expect(await names()).toEqual(['one', 'two', 'six']);
});

describe('beside a long change', () => {
  const rename = async (change, id, suffix) => {
    const [{ name }] = await selectAssets(platform.database, 'WHERE id = $1', [id]);
    await change.replace(ASSETS, [host(id, name + suffix)]);
  };
  const edit = (id, suffix, access = 'edit') =>
    ledger.change((change) => rename(change, id, suffix), { access });

  /** Renames asset 1, and then takes turns with others until it is told to finish. */
  async function beginLong(options) {
    let [isFinishing, hasBegun] = [false, null];
    const begun = new Promise((resolve) => (hasBegun = resolve));
    const idle = Array.from({ length: 3_000 }, (_, at) => [-1 - at]);
    const work = (change) =>
      inSteps(change, {
        task: 'Renaming',
        batches: [[1], ...idle],
        assetIdOf: (id) => id,
        read: async (ids) => ids,
        async work([id]) {
          if (id === 1) return rename(change, id, '+long');
          hasBegun();
          if (!isFinishing) await delay(20);
        },
      });
    const done = ledger.change(work, options);
    await begun;
    return () => ((isFinishing = true), done);
  }

  it('an edit commits at once, and the long change then builds on it', async () => {
    const finish = await beginLong();
    await edit(1, '+edit');
    expect(await names()).toEqual(['one+edit', 'two']);
    await finish();
    expect([await names(), await storedRows()]).toEqual([['one+edit+long', 'two'], 2]);
  });

  it('what was read ahead is read again if an edit came between', async () => {
    let edited;
    await ledger.change((change) =>
      inSteps(change, {
        task: 'Renaming',
        batches: [[1], [2]],
        assetIdOf: (id) => id,
        read: (ids) => selectAssets(platform.database, 'WHERE id = ANY($1)', [ids]),
        async work([{ id, name }]) {
          await change.replace(ASSETS, [host(id, `${name}+long`)]);
          edited ??= edit(2, '+edit');
          while (id === 1 && !change.turn.isUsedUp) await delay(20);
        },
      }),
    );
    await edited;
    expect(await names()).toEqual(['one+long', 'two+edit+long']);
  });

  it('an edit that fails after writing leaves the long change whole', async () => {
    const finish = await beginLong();
    const failing = async (change) => {
      await rename(change, 1, '+lost');
      await change.endStep();
      throw new Error('The disk is full');
    };
    await expect(ledger.change(failing, { access: 'edit' })).rejects.toThrow('full');
    await finish();
    await ledger.sweep();
    expect([await names(), await storedRows()]).toEqual([['one+long', 'two'], 2]);
  });

  it('a change to other assets goes ahead, and one to the same assets waits', async () => {
    const finish = await beginLong({ access: async () => ['one'] });
    const waiting = [edit(1, '+same', async () => ['one']), edit(2, '+all', 'exclusive')];
    await edit(2, '+other', async () => ['two']);
    expect(await names()).toEqual(['one', 'two+other']);
    await Promise.all([finish(), ...waiting]);
    expect(await names()).toEqual(['one+long+same', 'two+other+all']);
  });

  it('the event log ends before it, since its entries may come first', async () => {
    const events = new EventLog(platform.database);
    const before = await events.end('entered_act');
    const finish = await beginLong();
    await ledger.change((change) => (change.nextId('finding_change'), rename(change, 2, '!')), {
      access: 'edit',
    });
    expect(await events.end('entered_act')).toBe(before);
    await finish();
    expect(await events.end('entered_act')).toBe(before + 1);
  });
});

it('tells which assets changed since a generation, or that it no longer knows', async () => {
  const generation = await new EventLog(platform.database).generation();
  await ledger.change((change) => change.remove(ASSETS, [2]));
  expect(await assetsChangedSince(platform.database, generation)).toEqual({
    generation: generation + 1,
    assetIds: [2],
  });
  expect(await assetsChangedSince(platform.database, -1)).toMatchObject({ assetIds: null });
});

it('writes nothing in a dry run', async () => {
  await ledger.change(rewrite, { dryRun: true });
  expect(await names()).toEqual(['one', 'two']);
  expect(await storedRows()).toBe(2);
});
