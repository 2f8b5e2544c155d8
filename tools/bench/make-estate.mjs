// A database of many findings: a few thousand are imported as usual, and copied to further hosts in SQL.
import { build } from 'esbuild';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT } from '../workspace.mjs';
import { withServer } from './servers.mjs';
import { benchEnv, TRISAGE } from './setting.mjs';

const HOSTS = 50;
const FINDINGS_PER_HOST = 100;
export const SEED_FINDINGS = HOSTS * FINDINGS_PER_HOST;

/** Each host has two scans, twenty days apart, and the second no longer shows a fifth of its flaws. */
function seedReport(cveIds, isRescan) {
  const hosts = Array.from({ length: HOSTS }, (_, host) => {
    const time = Math.floor(Date.now() / 1000) - (host + (isRescan ? 0 : 20)) * 86_400;
    const items = Array.from({ length: FINDINGS_PER_HOST }, (_, n) => (host * 37 + n * 19) % cveIds.length)
      .filter((_, n) => !isRescan || n % 5 !== 0)
      .map(
        (flaw) =>
          `<ReportItem port="443" protocol="tcp" severity="${1 + (flaw % 4)}" pluginID="${900_000 + flaw}" pluginName="Flaw ${flaw}"><cve>${cveIds[flaw]}</cve></ReportItem>`,
      );
    return `<ReportHost name="10.0.0.${host + 1}"><HostProperties><tag name="HOST_END_TIMESTAMP">${time}</tag></HostProperties>${items.join('')}</ReportHost>`;
  });
  return `<?xml version="1.0"?><NessusClientData_v2><Report name="Bench">${hosts.join('')}</Report></NessusClientData_v2>`;
}

export function importSeed(dataDir) {
  return withServer([TRISAGE, 'serve', 'local-app'], benchEnv(dataDir), async (url) => {
    const call = async (path, init) => {
      const response = await fetch(`${url}/api/${path}`, init);
      if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
      return response.json();
    };
    const cveIds = [];
    for (let page = 0; page < 20; page++)
      cveIds.push(
        ...(await call(`cves/browse?sort=remedio&limit=100&offset=${page * page * 100}`)).cves.map(
          ({ id }) => id,
        ),
      );
    for (const isRescan of [false, true])
      await call('scanner/import', { method: 'POST', body: seedReport(cveIds, isRescan) });
    await call('scanner/imports/2/triage', { method: 'POST' });
    await call('metrics/dashboard');
  });
}

async function platformLibrary() {
  const outfile = join(ROOT, 'dist/bench/platform.js');
  await build({
    absWorkingDir: ROOT,
    stdin: { contents: `export * from './libs/server/platform/src';`, resolveDir: ROOT },
    outfile,
    bundle: true,
    platform: 'node',
    external: Object.keys(createRequire(import.meta.url)('../../package.json').dependencies),
    tsconfig: 'tsconfig.base.json',
  });
  return createRequire(import.meta.url)(outfile);
}

/** `changes` gives the columns that differ in copy `$1`. */
async function copyRows(database, table, rows, copy, changes) {
  const columns = await database.query(
    'SELECT column_name AS name FROM information_schema.columns WHERE table_name = $1 ORDER BY ordinal_position',
    [table],
  );
  const values = columns.map(({ name }) => ({ id: `id + $1 * ${rows}`, ...changes })[name] ?? name);
  await database.query(`INSERT INTO ${table} SELECT ${values.join()} FROM ${table} WHERE id <= ${rows}`, [
    copy,
  ]);
}

export async function growEstate(dataDir, findings) {
  const { Platform, Settings } = await platformLibrary();
  const platform = await Platform.open(new Settings(benchEnv(dataDir)));
  const { database } = platform;
  try {
    const [{ held }] = await database.query('SELECT count(*) AS held FROM finding');
    for (let copy = held / SEED_FINDINGS; copy < findings / SEED_FINDINGS; copy++) {
      const name = (column) => `${column} || '-' || $1::integer`;
      await copyRows(database, 'asset_row', HOSTS, copy, {
        name: name('name'),
        body: `(body::jsonb || jsonb_build_object('id', id + $1 * ${HOSTS}, 'name', ${name('name')}))::text`,
      });
      await copyRows(database, 'finding_row', SEED_FINDINGS, copy, {
        asset_id: `asset_id + $1 * ${HOSTS}`,
        asset_name: name('asset_name'),
      });
    }
    await database.query('UPDATE finding_tally SET amount = amount * $1 / $2', [findings, held]);
    await database.upkeep();
  } finally {
    await platform.close();
  }
}
