// Gives a benchmark new databases that hold the catalog, on each kind in turn.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { FIRST_DAY } from './next-days.mjs';
import { withProductionEnv } from './servers.mjs';
import { benchEnv, trisage } from './setting.mjs';

/** `measure` gets a function from a name to the settings of a new database. */
export async function onEmbedded({ work, synced }, measure) {
  const folder = join(work, 'embedded');
  const copy = async (name) => (
    cpSync(synced, join(folder, name), { recursive: true }),
    benchEnv(join(folder, name))
  );
  return measure(copy).finally(() => rmSync(folder, { recursive: true, force: true }));
}

export function onPostgres({ work, feeds }, measure) {
  return withProductionEnv(work, (env) => {
    trisage(env, 'sync', '--from', feeds, '--as-of', FIRST_DAY);
    return measure(async (name) => {
      const url = new URL(env.DATABASE_URL);
      const template = url.pathname.slice(1);
      const client = new pg.Client(Object.assign(url, { pathname: 'template1' }).href);
      await client.connect();
      await client
        .query(`CREATE DATABASE "${name}" TEMPLATE "${template}" STRATEGY file_copy`)
        .finally(() => client.end());
      return { ...env, DATABASE_URL: Object.assign(url, { pathname: name }).href };
    });
  });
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
