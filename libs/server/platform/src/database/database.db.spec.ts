import { eventually, ON_POSTGRES, testDatabase } from '@trisage/testing';
import fc from 'fast-check';
import { Settings } from '../config/settings';
import { createLog } from '../log';
import { insertRows } from './bulk-rows';
import { Database } from './database';
import { MIGRATIONS } from './migrations';
import { Findings } from './migrations/0003-findings';
import { Triage } from './migrations/0010-triage';
import { NormalNames } from './migrations/0016-normal-names';

let place, database, other;
const open = (env = place.env) => Database.open(new Settings(env), createLog('silent'));
const numbers = async () => (await database.query('SELECT n FROM numbers ORDER BY n')).map(({ n }) => n);
const add = (sql, n) => sql.query('INSERT INTO numbers VALUES ($1)', [n]);

beforeAll(async () => {
  place = await testDatabase({ unborn: true });
  [database, other] = await Promise.all([open(), open()]);
  await database.query('CREATE TABLE numbers (n integer PRIMARY KEY)');
});
beforeEach(() => database.query('DELETE FROM numbers'));
afterAll(async () => {
  await Promise.all([database.close(), other.close()]);
  await place.drop();
});

describe('opening', () => {
  it('takes the history of findings that were stored before there were metrics', async () => {
    const periods = [
      { from: '2026-01-01T00:00:00.000Z', to: '2026-01-03T00:00:00.000Z', endedAs: 'fixed' },
      { from: '2026-01-10T00:00:00.000Z', to: '2026-01-11T00:00:00.000Z', endedAs: 'fixed' },
    ];
    const body = {
      history: { periods, clockStart: periods[0].from },
      details: { solution: '\0 "periods":[]' },
    };
    const tallies = await database.transaction(async (sql) => {
      await sql.query('CREATE SCHEMA earlier; SET LOCAL search_path = earlier');
      await new Findings().up(sql);
      await sql.query(
        `INSERT INTO finding_row (id, born, asset_id, score, due_at, informational, decided, state, band, severity,
           asset_name, location, rule, title, cve_ids, kev_cve_ids, aliases, body)
         VALUES (1, 0, 1, 90, '2026-01-04', false, false, 'fixed', 'ACT', 'high', '', '', '', '', '{}', '{}', '{}', $1)`,
        [JSON.stringify(body)],
      );
      await new Triage().up(sql);
      const rows = await sql.query('SELECT measure, subject, amount FROM finding_tally ORDER BY 1, 2');
      await sql.query('DROP SCHEMA earlier CASCADE');
      return rows.map((row) => Object.values(row));
    });
    expect(tallies).toEqual([
      ['fixed', '2026-01-03', 1],
      ['fixed', '2026-01-11', 1],
      ['found', '2026-01-01', 1],
      ['missed', '', 1],
      ['reopened', '2026-01-10', 1],
      ['seconds_to_fix', '', 10 * 86_400],
      ['state', 'fixed', 1],
    ]);
  });

  it('respells stored owners, assignees and tags, and nothing else', async () => {
    const [odd, plain] = [
      ' E\u0301quipe\u00a0\t"w\u200de\u200bb" \u0645\u200c\u0645',
      '\u00c9quipe "web" \u0645\u200c\u0645',
    ];
    const note = `\0,"owner":"${odd}"`;
    const held = (name) => ({
      asset_row: {
        owner: name,
        tags: [name],
        match_keys: [name],
        body: { note, name: odd, owner: name, tags: [name] },
      },
      finding_row: { assigned_to: name, body: { note, handling: { assignedTo: name, reason: odd } } },
      owner_rule_row: { body: { owner: name, tags: [...new Set([name, plain, 'z', '\u200b'])] } },
      rule_exception_row: { body: { tag: name } },
      sla_policy_row: { body: { tag: name } },
      triage_item: { assignee: name },
      local_webhook: { owner: name },
    });
    const rowsOf = (name) =>
      Object.entries(held(name)).map(([table, { body, ...row }]) => [
        table,
        body ? { ...row, body: JSON.stringify(body) } : row,
      ]);
    const halfCharacter = JSON.stringify({ tag: 'a\ud800' });

    await database.transaction(async (sql) => {
      await sql.query('CREATE SCHEMA earlier; SET LOCAL search_path = earlier');
      for (const [table, row] of rowsOf(odd)) {
        const columns = Object.keys(row).join();
        const places = Object.keys(row).map((_, at) => `$${at + 1}`);
        await sql.query(`CREATE TABLE ${table} AS SELECT ${columns} FROM public.${table} LIMIT 0`);
        await sql.query(`INSERT INTO ${table} VALUES (${places.join()})`, Object.values(row));
      }
      await sql.query('INSERT INTO sla_policy_row VALUES ($1)', [halfCharacter]);
      await new NormalNames().up(sql);
      expect(
        await sql.query('DELETE FROM sla_policy_row WHERE body = $1 RETURNING 1', [halfCharacter]),
      ).toHaveLength(1);
      for (const [table, row] of rowsOf(plain))
        expect(await sql.query(`SELECT * FROM ${table}`)).toEqual([row]);
      await sql.query('DROP SCHEMA earlier CASCADE');
    });
  });

  it('migrates once when two come first together', async () => {
    expect(await other.query('SELECT name FROM migrations')).toHaveLength(MIGRATIONS.length);
  });

  it("refuses a newer release's database", async () => {
    await database.query(
      `INSERT INTO migrations (timestamp, name) VALUES (9999999999999, 'Later9999999999999')`,
    );
    await expect(open()).rejects.toThrow('made by a newer release');
    await database.query(`DELETE FROM migrations WHERE name LIKE 'Later%'`);
  });

  (ON_POSTGRES ? it : it.skip)('has the server compile no query', async () => {
    expect(await database.query('SHOW jit')).toEqual([{ jit: 'off' }]);
  });

  (ON_POSTGRES ? it : it.skip)('echoes no password when it fails', async () => {
    const url = Object.assign(new URL(place.env.DATABASE_URL), { password: 'hunter2', pathname: 'absent' });
    const { message } = await open({ ...place.env, DATABASE_URL: url.href }).catch((error) => error);
    expect(message).toContain('at DATABASE_URL could not be opened');
    expect(message).not.toContain('hunter2');
  });
});

describe('transactions', () => {
  it('keep commits and lose rollbacks when they interleave', async () => {
    const all = [...Array(60).keys()];
    await Promise.allSettled(
      all.map((n) =>
        (n % 2 ? database : other).transaction(async (sql) => {
          await add(sql, n);
          await new Promise(setImmediate);
          await add(sql, n + 100);
          if (n % 3 === 0) throw new Error('Undo');
        }),
      ),
    );
    const kept = all.filter((n) => n % 3 !== 0);
    expect(await numbers()).toEqual([...kept, ...kept.map((n) => n + 100)]);
  });

  it('do not pass for committed after a swallowed error', async () => {
    const work = (sql) => add(sql, 1).then(() => add(sql, 1).catch(() => 'ignored'));
    await expect(database.transaction(work)).rejects.toThrow('rolled back');
    expect(await numbers()).toEqual([]);
  });

  it('cannot be used after their end', async () => {
    const escaped = await database.transaction(async (sql) => sql);
    await expect(add(escaped, 1)).rejects.toThrow('has ended');
  });

  it('cannot write in a snapshot', async () => {
    await expect(database.snapshot((sql) => add(sql, 1))).rejects.toThrow('read-only');
  });

  (ON_POSTGRES ? it : it.skip)('fail, and no more, when their connection is cut', async () => {
    const cut = database.transaction(async (sql) => {
      await add(sql, 1);
      const [{ pid }] = await sql.query('SELECT pg_backend_pid() AS pid');
      await other.query('SELECT pg_terminate_backend($1)', [pid]);
      await eventually(async () =>
        expect(await other.query('SELECT 1 FROM pg_stat_activity WHERE pid = $1', [pid])).toEqual([]),
      );
    });
    await expect(cut).rejects.toThrow(/connection/i);
    expect(await numbers()).toEqual([]);
  });
});

describe('SQL errors', () => {
  const MISTAKES = [
    ['SELEC 1', [], '42601'],
    ['SELECT 1 / 0', [], '22012'],
    ['SELECT $1 FROM absent', [1], '42P01'],
    ['SELECT $1::integer', ['x'], '22P02'],
    ['INSERT INTO numbers VALUES ($1), ($1)', [1], '23505'],
  ];

  it.each([
    // PostgreSQL's pool reconnects after each of these, which is slow.
    ['outside', ON_POSTGRES ? 10 : 100, (text, values) => database.query(text, values)],
    ['inside', 100, (text, values) => database.transaction((sql) => sql.query(text, values))],
  ])('%s transactions leave the connection usable', async (_name, rounds, run) => {
    for (let round = 0; round < rounds; round++) {
      for (const [text, values, code] of MISTAKES)
        await expect(run(text, values)).rejects.toMatchObject({ code });
    }
    await database.transaction((sql) => add(sql, 7));
    expect(await numbers()).toEqual([7]);
  });

  it('leave no transaction open when a script fails half way', async () => {
    await expect(
      database.query('BEGIN; INSERT INTO numbers VALUES (1); SELECT 1 / 0; COMMIT'),
    ).rejects.toThrow('zero');
    await add(other, 2);
    expect(await numbers()).toEqual([2]);
  });
});

describe('locks', () => {
  it('have one holder for each name', async () => {
    const [first, second] = [await database.tryLock('a'), await other.tryLock('b')];
    expect([await database.tryLock('a'), await other.tryLock('a')]).toEqual([null, null]);
    await Promise.all([first.release(), second.release()]);
    expect(await other.withLock('a', async () => 'free')).toBe('free');
  });

  it('let work take turns, and are freed when it fails', async () => {
    const addNext = async () => {
      await add(database, (await numbers()).length);
      throw new Error('Failed');
    };
    await Promise.allSettled([database, other, database, other].map((one) => one.withLock('turns', addNext)));
    expect(await numbers()).toEqual([0, 1, 2, 3]);
  });
});

describe('bulk rows', () => {
  const columnsOf = (types) =>
    Object.fromEntries(Object.entries(types).map(([name, type]) => [name, [type, (row) => row[name]]]));

  it('come back as they went in', async () => {
    const awkward = fc.constantFrom('"', "'", '\\', '{', '}', ',', ' ', '\n', 'NULL', '$1', 'é', '漢', '🔥');
    const text = fc.oneof(fc.string({ unit: awkward }), fc.string({ unit: 'grapheme' }));
    const date = fc.date({ min: new Date('1970-01-01'), max: new Date('2100-01-01'), noInvalidDate: true });
    const kinds = {
      a: ['text', text],
      b: ['text[]', fc.array(fc.option(text))],
      c: ['integer[]', fc.array(fc.option(fc.integer()))],
      d: ['integer', fc.integer()],
      e: ['bigint', fc.maxSafeInteger()],
      f: ['float8', fc.double()],
      g: ['boolean', fc.boolean()],
      h: ['date', date.map((time) => time.toISOString().slice(0, 10))],
      i: ['timestamptz', date.map((time) => time.toISOString())],
      j: ['bytea', fc.uint8Array().map((bytes) => Buffer.from(bytes))],
    };
    const each = (pick) =>
      Object.fromEntries(Object.entries(kinds).map(([name, kind]) => [name, pick(kind)]));
    const types = each(([type]) => type);
    await database.query(
      `CREATE TABLE samples (id serial, ${Object.entries(types).map((pair) => pair.join(' '))})`,
    );

    const anyRows = fc.array(fc.record(each(([, value]) => fc.option(value))));
    const roundTrip = fc.asyncProperty(anyRows, async (rows) => {
      await database.query('DELETE FROM samples');
      await insertRows(other, 'samples', columnsOf(types), rows);
      expect(await database.query(`SELECT ${Object.keys(types)} FROM samples ORDER BY id`)).toEqual(rows);
    });
    await fc.assert(roundTrip, { seed: 20_240_229, numRuns: 100 });
  });

  it('overwrite by key, drop NUL from text, and carry megabytes', async () => {
    await database.query('CREATE TABLE notes (id integer PRIMARY KEY, note text, data text)');
    const columns = columnsOf({ id: 'integer', note: 'text', data: 'json' });
    const data = { long: '"é\0'.repeat(500_000) };
    await insertRows(database, 'notes', columns, [{ id: 1, note: 'old' }], 'id');
    await insertRows(other, 'notes', columns, [{ id: 1, note: 'n\0ew', data }], 'id');
    for (const reader of [database, other])
      expect(await reader.query('SELECT * FROM notes')).toEqual([
        { id: 1, note: 'new', data: JSON.stringify(data) },
      ]);
  });

  it('may be nothing but a key', async () => {
    await add(database, 1);
    await insertRows(database, 'numbers', columnsOf({ n: 'integer' }), [{ n: 1 }, { n: 2 }], 'n');
    expect(await numbers()).toEqual([1, 2]);
  });
});
