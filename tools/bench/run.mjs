// `npm run bench [-- imports|lookups|search|findings [ROUNDS]]`. Each figure is a ratio within one run. Exits with 1 on a miss.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { benchFindings } from './findings.mjs';
import { benchImports } from './imports.mjs';
import { benchLookups } from './lookups.mjs';
import { benchSearch } from './search.mjs';
import { benchEnv, SHARED, trisage } from './setting.mjs';

const BENCHMARKS = {
  imports: benchImports,
  lookups: benchLookups,
  search: benchSearch,
  findings: benchFindings,
};
const [only, rounds = '5'] = process.argv.slice(2);
if (only && !(only in BENCHMARKS)) throw new Error(`Choose from ${Object.keys(BENCHMARKS).join(', ')}.`);
if (!existsSync(join(SHARED, 'scans/nessus')))
  throw new Error(`The benchmark needs the real scans and feeds in ${SHARED}.`);

const work = mkdtempSync(join(tmpdir(), 'trisage-bench-'));
try {
  const synced = join(work, 'synced');
  // The search benchmark makes a catalog of its own.
  if (only !== 'search') {
    console.error('Syncing the catalog');
    trisage(benchEnv(synced), 'sync', '--from', join(SHARED, 'feeds'));
  }
  for (const bench of only ? [BENCHMARKS[only]] : Object.values(BENCHMARKS)) {
    for (const [name, value, bound, target] of await bench(work, synced, Number(rounds))) {
      const isMet = bound === 'at least' ? value >= target : value <= target;
      console.log(
        `${name.padEnd(64)}${value.toFixed(2).padStart(7)}  ${`${bound} ${target}`.padEnd(14)}${isMet ? 'met' : 'MISSED'}`,
      );
      if (!isMet) process.exitCode = 1;
    }
  }
} finally {
  rmSync(work, { recursive: true, force: true });
}
