// The dashboard and the first page of findings, in an estate and in one ten times as large.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { growEstate, importSeed } from './make-estate.mjs';
import { withServer } from './servers.mjs';
import { benchEnv, medianOf, TRISAGE } from './setting.mjs';

const [SMALL, LARGE] = [50_000, 500_000];
const ROUTES = { Dashboard: 'metrics/dashboard', 'First findings page': 'findings' };
const READS_PER_ROUND = 5;

async function timed(url, path, json) {
  const init = json && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(json),
  };
  const start = performance.now();
  const response = await fetch(`${url}/api/${path}`, init);
  if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
  return { body: await response.json(), ms: performance.now() - start };
}

/** In turn, so that a slow moment of the machine falls on both. Each read follows a change, so nothing is cached. */
async function compare(urls, path, reads) {
  const times = urls.map(() => []);
  for (let read = 0; read < reads; read++) {
    for (const [index, url] of urls.entries()) {
      await timed(url, `findings/${read + 1}`, { assignee: path });
      times[index].push((await timed(url, path)).ms);
    }
  }
  return times.map(medianOf);
}

export async function benchFindings({ work, synced, roundCount }) {
  const [small, large] = [join(work, 'small-estate'), join(work, 'large-estate')];
  console.error(`Making ${SMALL.toLocaleString('en')} and ${LARGE.toLocaleString('en')} findings`);
  cpSync(synced, small, { recursive: true });
  await importSeed(small);
  await growEstate(small, SMALL);
  cpSync(small, large, { recursive: true });
  await growEstate(large, LARGE);

  const serve = (dataDir, use) => withServer([TRISAGE, 'serve', 'local-app'], benchEnv(dataDir), use);
  return serve(small, (smallUrl) =>
    serve(large, async (largeUrl) => {
      const urls = [smallUrl, largeUrl];
      for (const url of urls) {
        const { kpis } = (await timed(url, ROUTES.Dashboard)).body;
        console.log(
          `${kpis.openFindings} open and ${kpis.fixedFindings} fixed findings, of ${kpis.totalCVEs} CVEs.`,
        );
      }
      const results = [];
      for (const [name, path] of Object.entries(ROUTES)) {
        const [few, many] = await compare(urls, path, roundCount * READS_PER_ROUND);
        console.log(`${name}: medians of ${Math.round(few)} ms and ${Math.round(many)} ms.`);
        results.push([`${name} at 500,000 findings, times that at 50,000`, many / few, 'at most', 3]);
      }
      return results;
    }),
  );
}
