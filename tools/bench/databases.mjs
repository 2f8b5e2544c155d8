// Gives a benchmark new databases that hold the catalog, on each kind in turn.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { FIRST_DAY } from './next-days.mjs';
import { benchEnv, trisage } from './setting.mjs';

const TICKS_PER_SECOND = 100;

/** `measure` gets a function from a name to the settings of a new database. */
export async function onEmbedded({ work, synced }, measure) {
  const folder = join(work, 'embedded');
  const copy = async (name) => (
    cpSync(synced, join(folder, name), { recursive: true }),
    benchEnv(join(folder, name))
  );
  return measure(copy).finally(() => rmSync(folder, { recursive: true, force: true }));
}

async function administer(databaseUrl, statement) {
  const client = new pg.Client(Object.assign(new URL(databaseUrl), { pathname: 'template1' }).href);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

/** A process's user and system time, and those of its ended children. */
function ticksOf(pid) {
  const stat = `/proc/${pid}/stat`;
  return existsSync(stat) ? readFileSync(stat, 'utf8').split(' ').slice(13, 17) : [];
}

/** What the PostgreSQL server on this machine has used so far, in all its processes, past ones too. */
export async function databaseCpuSeconds({ DATABASE_URL }) {
  if (!DATABASE_URL) return 0;
  const [{ pid }] = await administer(
    DATABASE_URL,
    `SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1) AS pid`,
  );
  const family = String(execFileSync('ps', ['-o', 'pid=', '--pid', pid, '--ppid', pid])).match(/\d+/g);
  return family.flatMap(ticksOf).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

/** Each new database is a copy of the one that holds the catalog, so that is loaded only once in a run. */
export async function onPostgres({ feeds, production }, measure) {
  trisage(production, 'sync', '--from', feeds, '--as-of', FIRST_DAY);
  const url = production.DATABASE_URL;
  const copies = [];
  const copy = async (name) => {
    const [template, database] = [new URL(url).pathname.slice(1), `bench_${process.pid}_${name}`];
    await administer(url, `CREATE DATABASE "${database}" TEMPLATE "${template}" STRATEGY file_copy`);
    copies.push(database);
    return { ...production, DATABASE_URL: Object.assign(new URL(url), { pathname: database }).href };
  };
  try {
    return await measure(copy);
  } finally {
    for (const database of copies) await administer(url, `DROP DATABASE "${database}" WITH (FORCE)`);
  }
}

/** Returns the figures of both, each under its database's name. `TRISAGE_BENCH_DATABASE` picks one. */
export async function onBothDatabases(setting, measure) {
  const figures = [];
  for (const [kind, on] of Object.entries({ embedded: onEmbedded, postgres: onPostgres })) {
    if ((process.env.TRISAGE_BENCH_DATABASE ?? kind) !== kind) continue;
    console.log(`On ${kind}:`);
    for (const [name, ...rest] of await on(setting, measure)) figures.push([`${name} (${kind})`, ...rest]);
  }
  return figures;
}
