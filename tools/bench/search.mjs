// Search and browse in a full-size catalog, beside lookups by id on the same server.
import { withServer } from './servers.mjs';
import { benchEnv, TRISAGE } from './setting.mjs';

const SEARCHES = [
  ...['log4shell', 'log4j', 'eternalblue', 'vulnerability', 'remote code execution', 'sql injection'],
  ...['linux kernel use after free', 'microsoft windows', 'postgres', 'wordpress plugin', 'nosuchword'],
  ...['CVE-2021-44228', 'CVE-2024-3', '2020-14', '44228', 'CVE-2026', 'GHSA-jfh8-c2jp-5v3q', 'MS17-010'],
];
const BROWSES = ['published', 'cvss', 'remedio'].flatMap((sort) =>
  [
    '',
    'severity=CRITICAL',
    'severity=LOW&offset=500',
    'q=overflow',
    'q=the&severity=HIGH',
    'offset=5000',
  ].map((filter) => `sort=${sort}&${filter}`),
);

const p95Of = (times) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * 0.95) - 1];

export function benchSearch({ synced, roundCount }) {
  return withServer([TRISAGE, 'serve', 'local-app'], benchEnv(synced), async (url) => {
    const get = async (path) => {
      const start = performance.now();
      const response = await fetch(`${url}/api/cves/${path}`);
      if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
      return { body: await response.json(), ms: performance.now() - start };
    };
    const { body, ms: firstMs } = await get('recent');
    const ids = [];
    for (let year = 2005; year <= 2026; year++)
      ids.push(...(await get(`browse?q=CVE-${year}&limit=100`)).body.cves.map(({ id }) => id));
    await get(ids[0]);

    // In turn, so that a slow moment of the machine falls on all three.
    const times = { lookup: [], search: [], browse: [] };
    for (let n = 0; n < roundCount * SEARCHES.length; n++) {
      times.lookup.push((await get(ids[(n * 101) % ids.length])).ms);
      times.search.push((await get(`search?q=${encodeURIComponent(SEARCHES[n % SEARCHES.length])}`)).ms);
      times.browse.push((await get(`browse?${BROWSES[n % BROWSES.length]}`)).ms);
    }
    const [lookup, search, browse] = Object.values(times).map(p95Of);
    const shown = [lookup, search, browse, firstMs].map(Math.round);
    console.log(
      `${body.total} CVEs listed. p95 in ms: lookup ${shown[0]}, search ${shown[1]}, browse ${shown[2]}. First list after the start: ${shown[3]} ms.`,
    );
    return [
      ["Search at full size, times a lookup's p95", search / lookup, 'at most', 20],
      ["Browse at full size, times a lookup's p95", browse / lookup, 'at most', 20],
    ];
  });
}
