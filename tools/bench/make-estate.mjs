// Weekly Nessus reports of an estate of any size: `node tools/bench/make-estate.mjs FILE HOSTS [WEEK]`.
import { closeSync, openSync, readdirSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { SHARED } from './setting.mjs';

export const FINDINGS_PER_HOST = 40;
const CHURN = 0.1;
const WEEKS = 5;
const [CHECKS, PRODUCTS] = [4_000, 200];

/** Every CVE of the newest real EPSS file. */
function realCves() {
  const folder = join(SHARED, 'feeds/epss');
  const newest = readdirSync(folder)
    .filter((name) => name.startsWith('epss-retrieved'))
    .sort()
    .at(-1);
  return gunzipSync(readFileSync(join(folder, newest)))
    .toString()
    .match(/^CVE-[\d-]+/gm);
}

/** Checks for the versions of some products, each with one to three real CVEs. */
export function makeChecks() {
  const [cves, random] = [realCves(), randomOf(16)];
  return Array.from({ length: CHECKS }, (_, at) => {
    const [product, version] = [`Acme Server${at % PRODUCTS}`, `2.${Math.floor(at / PRODUCTS)}.1`];
    const cveIds = Array.from(
      { length: at % 4 === 0 ? 3 : 1 },
      () => cves[Math.floor(random() * cves.length)],
    );
    const xml =
      `<ReportItem port="${8000 + (at % PRODUCTS)}" protocol="tcp" severity="${1 + ((at % 7) % 4)}" pluginID="${900_000 + at}" pluginName="${product} &lt; ${version} Multiple Vulnerabilities">` +
      `<plugin_type>remote</plugin_type><solution>Upgrade to ${product} version ${version} or later.</solution>` +
      cveIds.map((id) => `<cve>${id}</cve>`).join('');
    return { cveIds, xml };
  });
}

function randomOf(seed) {
  let state = (seed * 2_654_435_761) % 2_147_483_647 || 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** Common flaws are on most hosts and rare ones on few. Each week a tenth of a host's are fixed, and as many are new. */
export function checksOfHost(host, week) {
  const random = randomOf(host + 1);
  const drawn = new Set();
  const replaced = FINDINGS_PER_HOST * CHURN;
  while (drawn.size < FINDINGS_PER_HOST + replaced * WEEKS)
    drawn.add((Math.floor(CHECKS * random() ** 2) * 7_919) % CHECKS);
  return [...drawn].slice(week * replaced, week * replaced + FINDINGS_PER_HOST);
}

export function makeWeeklyReport(path, hosts, week = 0) {
  const checks = makeChecks();
  const time = Math.floor(Date.now() / 86_400_000 - (WEEKS - week) * 7) * 86_400;
  const file = openSync(path, 'w');
  writeSync(
    file,
    '<?xml version="1.0"?>\n<NessusClientData_v2><Policy><policyName>Weekly</policyName></Policy><Report name="Estate">\n',
  );
  for (let host = 0; host < hosts; host++) {
    const address = `10.${host >> 16}.${(host >> 8) & 255}.${host & 255}`;
    const tags = {
      'host-ip': address,
      'host-fqdn': `host-${host}.corp.example`,
      HOST_END_TIMESTAMP: time + host,
    };
    const properties = Object.entries(tags).map(([name, value]) => `<tag name="${name}">${value}</tag>`);
    const items = checksOfHost(host, week).map(
      (check) => `${checks[check].xml}<plugin_output>Seen on ${address}.</plugin_output></ReportItem>\n`,
    );
    writeSync(
      file,
      `<ReportHost name="${address}"><HostProperties>${properties.join('')}</HostProperties>\n${items.join('')}</ReportHost>\n`,
    );
  }
  writeSync(file, '</Report></NessusClientData_v2>\n');
  closeSync(file);
  return path;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [path, hosts, week = 0] = process.argv.slice(2);
  makeWeeklyReport(path, Number(hosts), Number(week));
}
