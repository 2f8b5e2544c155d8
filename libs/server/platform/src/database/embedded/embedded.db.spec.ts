import { eventually, ON_POSTGRES, preload, Program, testDatabase } from '@trisage/testing';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import promises from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import { Settings } from '../../config/settings';
import { createLog } from '../../log';
import { workerFile } from '../../package-files';
import { Database } from '../database';
import { ClientSession } from './client-session';
import { discardAbandonedCopy } from './database-copy';
import { simpleQuery } from './session';

(ON_POSTGRES ? describe.skip : describe)('the embedded database', () => {
  let place, directory;
  const opened = new Set();
  const open = async (env = place.env) => {
    const database = await Database.open(new Settings(env), createLog('silent'));
    opened.add(database);
    return database;
  };
  const close = (database) => opened.delete(database) && database.close();
  const walFiles = () =>
    readdirSync(join(directory, 'postgres/pg_wal')).map((name) =>
      statSync(join(directory, 'postgres/pg_wal', name)),
    );

  beforeEach(async () => {
    place = await testDatabase();
    directory = join(place.dataDir, 'database');
  });
  afterEach(async () => {
    for (const database of [...opened].reverse()) await close(database);
    await place.drop();
  });

  it('forgets the rows that it has returned', async () => {
    const database = await open();
    // Three times what its thread's heap could hold.
    for (let batch = 0; batch < 80; batch++) {
      const rows = await database.query(`SELECT repeat('x', 10000) || n FROM generate_series(1, 1000) n`);
      expect(rows).toHaveLength(1000);
    }
  });

  it('rolls back the open transaction of a client that goes', async () => {
    const owner = await open();
    await owner.query('CREATE TABLE t (n integer)');
    const client = await ClientSession.open(directory);
    expect(String(await client.exchange(simpleQuery('BEGIN; INSERT INTO t VALUES (1)')))).toContain(
      'INSERT 0 1',
    );
    await client.close();
    expect(await owner.query('SELECT n FROM t')).toEqual([]);
  });

  it('passes to a busy client when its owner closes, even under a path too long for a socket', async () => {
    const deep = join(place.dataDir, 'long é '.repeat(20), 'data');
    mkdirSync(deep, { recursive: true });
    renameSync(directory, join(deep, 'database'));
    const env = { ...place.env, TRISAGE_DATA_DIR: deep };
    const [owner, client] = [await open(env), await open(env)];
    await owner.query('CREATE TABLE t (n integer)');
    let closing;
    for (let n = 0; n < 100; n++) {
      await client.transaction((sql) => sql.query('INSERT INTO t VALUES ($1)', [n]));
      if (n === 10) closing = close(owner);
    }
    await closing;
    expect(await client.query('SELECT count(*) FROM t')).toEqual([{ count: 100 }]);
  });

  it('passes to a client, with every commit and no more, when its owner is killed', async () => {
    const server = new Program('test/open-database.js').spawn([place.dataDir, '--hold'], {});
    try {
      await eventually(() => expect(server.output.stdout).toContain('open'));
      const client = await open();
      await client.query('CREATE TABLE t AS SELECT 1 AS n');
      const cut = client.transaction(async (sql) => {
        await sql.query('INSERT INTO t VALUES (2)');
        await server.stop('SIGKILL');
      });
      await expect(cut).rejects.toThrow(/embedded database/);
      expect(await client.query('SELECT n FROM t')).toEqual([{ n: 1 }]);
    } finally {
      await server.stop('SIGKILL');
    }
  });

  it('flushes its log to disk before it acknowledges a commit', async () => {
    const watchFsync = `
      const fs = require('node:fs'), { fsyncSync } = fs;
      fs.fsyncSync = (fd) => {
        fsyncSync(fd);
        require('node:worker_threads').parentPort.postMessage(fs.fstatSync(fd).ino);
      };
      require(${JSON.stringify(workerFile('pglite'))});`;
    const worker = new Worker(watchFsync, { eval: true, workerData: join(directory, 'postgres') });
    const flushedBeforeReply = (request) =>
      new Promise((resolve, reject) => {
        const inodes = [];
        worker.removeAllListeners('message').once('error', reject);
        worker.on('message', (message) =>
          typeof message === 'number' ? inodes.push(message) : resolve(inodes),
        );
        if (request) worker.postMessage(simpleQuery(request));
      });
    await flushedBeforeReply();
    await flushedBeforeReply('CREATE TABLE t (n integer); BEGIN; INSERT INTO t VALUES (1)');
    const flushed = await flushedBeforeReply('COMMIT');
    worker.postMessage(null);
    await once(worker, 'exit');
    expect(walFiles().filter(({ ino }) => flushed.includes(ino))).toHaveLength(1);
  });

  /** The engine's thread takes its environment as it starts. */
  async function openWith(env) {
    const before = { ...process.env };
    Object.assign(process.env, env);
    return open().finally(() => {
      for (const name of Object.keys(env)) delete process.env[name];
      Object.assign(process.env, before);
    });
  }

  it('checkpoints, and is copied, where fsync needs write access as on Windows', async () => {
    const database = await openWith(preload('windows-fsync'));
    await database.query('CREATE TABLE t AS SELECT 1 AS n');
    await database.query('CHECKPOINT');
    expect(await database.longSnapshot((sql) => sql.query('SELECT n FROM t'))).toEqual([{ n: 1 }]);
  });

  it('starts again, with every commit, after a panic in the background checkpoint', async () => {
    const marker = join(place.dataDir, 'fail');
    const database = await openWith({ ...preload('failing-checkpoint'), FAIL_CHECKPOINT: marker });
    const startedAt = () => database.query('SELECT pg_postmaster_start_time()::text');
    const first = await startedAt();
    await database.query('CREATE TABLE t (n integer)');
    writeFileSync(marker, '');
    // Each round moves the log on by 16 MB.
    await database.query('INSERT INTO t VALUES (1); SELECT pg_switch_wal();'.repeat(5));
    await eventually(() => expect(existsSync(marker)).toBe(false));
    expect(await database.query('SELECT count(*) FROM t')).toEqual([{ count: 5 }]);
    expect(await startedAt()).not.toEqual(first);
  });

  it('removes the copy of a killed backup, at a start and while it runs, but not one in use', async () => {
    const copy = join(directory, 'copy');
    const leaveCopy = () => mkdirSync(join(copy, 'database'), { recursive: true });
    leaveCopy();
    const database = await open();
    expect(existsSync(copy)).toBe(false);
    await database.withLock('copy', async () => {
      leaveCopy();
      await discardAbandonedCopy(directory);
      expect(existsSync(copy)).toBe(true);
    });
    await eventually(() => expect(existsSync(copy)).toBe(false));
  });

  it('takes its disk for full once another file of its log would not fit', async () => {
    const database = await open();
    const statfs = jest.spyOn(promises, 'statfs');
    try {
      statfs.mockResolvedValue({ bsize: 4_096, bavail: 4_096 });
      expect(await database.isDiskFull()).toBe(false);
      statfs.mockResolvedValue({ bsize: 4_096, bavail: 4_095 });
      expect(await database.isDiskFull()).toBe(true);
    } finally {
      statfs.mockRestore();
    }
  });

  it('keeps a table that is updated again and again, and its log, from growing', async () => {
    const database = await open();
    await database.query(
      `CREATE TABLE t AS SELECT n, repeat('x', 1000) AS pad FROM generate_series(1, 20000) n`,
    );
    const size = async () => (await database.query(`SELECT pg_relation_size('t') AS bytes`))[0].bytes;
    const fresh = await size();
    for (let round = 0; round < 3; round++) {
      await database.query('UPDATE t SET n = n + 1');
      await database.upkeep();
    }
    expect(await size()).toBeLessThan(fresh * 2.5);

    // Some 170 MB of log, with no upkeep.
    for (let round = 0; round < 8; round++) await database.query('UPDATE t SET n = n + 1');
    await eventually(() =>
      expect(walFiles().reduce((sum, file) => sum + file.size, 0)).toBeLessThanOrEqual(129 * 2 ** 20),
    );
  });
});
