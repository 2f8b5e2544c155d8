// `npm run bench [-- NAME[,NAME...] [ROUNDS]]`. Each figure is a ratio within one run. Exits with 1 on a miss.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { benchBusy } from './busy.mjs';
import { benchComponents } from './components.mjs';
import { benchFindings } from './findings.mjs';
import { benchImports } from './imports.mjs';
import { benchLookups } from './lookups.mjs';
import { makeCatalog } from './make-catalog.mjs';
import { FIRST_DAY } from './next-days.mjs';
import { benchReports } from './reports.mjs';
import { benchMillion, benchRescans } from './rescans.mjs';
import { benchFirstLoad, benchGrowth } from './scale.mjs';
import { benchSearch } from './search.mjs';
import { withProductionEnv } from './servers.mjs';
import { benchEnv, SHARED, trisage } from './setting.mjs';
import { benchStarts } from './starts.mjs';
import { benchTeams } from './teams.mjs';

const BENCHMARKS = {
  load: benchFirstLoad,
  growth: benchGrowth,
  busy: benchBusy,
  imports: benchImports,
  lookups: benchLookups,
  starts: benchStarts,
  search: benchSearch,
  findings: benchFindings,
  reports: benchReports,
  rescans: benchRescans,
  components: benchComponents,
  teams: benchTeams,
  million: benchMillion,
};
const [only, rounds = '5'] = process.argv.slice(2);
const names = only?.split(',') ?? Object.keys(BENCHMARKS);
if (!names.every((name) => name in BENCHMARKS))
  throw new Error(`Choose from ${Object.keys(BENCHMARKS).join(', ')}.`);
if (!existsSync(join(SHARED, 'scans/nessus')))
  throw new Error(`The benchmark needs the real scans and feeds in ${SHARED}.`);

async function runAll(work, production) {
  const catalog = process.env.TRISAGE_BENCH_CATALOG ?? work;
  const [feeds, synced] = [join(catalog, 'feeds'), join(catalog, 'synced')];
  console.error('Preparing the catalog');
  if (!existsSync(feeds)) makeCatalog(feeds);
  if (only !== 'load') trisage(benchEnv(synced), 'sync', '--from', feeds, '--as-of', FIRST_DAY);
  const setting = { work, feeds, synced, production, roundCount: Number(rounds) };
  for (const bench of names.map((name) => BENCHMARKS[name])) {
    for (const [name, value, bound, target] of await bench(setting)) {
      const isMet = bound === 'at least' ? value >= target : value <= target;
      console.log(
        `${name.padEnd(80)}${value.toFixed(2).padStart(7)}  ${`${bound} ${target}`.padEnd(14)}${isMet ? 'met' : 'MISSED'}`,
      );
      if (!isMet) process.exitCode = 1;
    }
  }
}

const work = mkdtempSync(join(tmpdir(), 'trisage-bench-'));
await withProductionEnv(work, (env) =>
  runAll(work, { ...env, DATABASE_URL: process.env.TRISAGE_BENCH_DATABASE_URL ?? env.DATABASE_URL }),
).finally(() => rmSync(work, { recursive: true, force: true }));
