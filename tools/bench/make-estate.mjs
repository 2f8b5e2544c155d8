// Weekly Nessus reports of an estate of any size: `node tools/bench/make-estate.mjs FILE HOSTS [WEEK]`.
import { closeSync, openSync, readdirSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SHARED } from './setting.mjs';

export const FINDINGS_PER_HOST = 40;
const CHURN = 0.1;
const WEEKS = 5;
const KEPT_ELEMENTS = /<(cve|cvss3?_base_score|cvss3?_vector|solution|plugin_type|risk_factor)>[^<]*<\/\1>/g;

/** The checks of the real Nessus reports that found a flaw, with their CVEs, ratings and solutions but no long texts. */
function realChecks() {
  const folder = join(SHARED, 'scans/nessus');
  const checks = new Map();
  for (const name of readdirSync(folder).sort()) {
    const text = readFileSync(join(folder, name), 'utf8');
    for (const [, tag, body] of text.matchAll(
      /(<ReportItem [^>]*severity="[1-4]"[^>]*>)(.*?)<\/ReportItem>/gs,
    )) {
      const elements = body.match(KEPT_ELEMENTS) ?? [];
      if (elements.length > 0 && !body.includes('cm:compliance'))
        checks.set(/pluginID="(\d+)"/.exec(tag)[1], tag + elements.join(''));
    }
  }
  return [...checks.values()];
}

function randomOf(seed) {
  let state = (seed * 2_654_435_761) % 2_147_483_647 || 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** Common flaws are on most hosts and rare ones on few. Each week a tenth of a host's are fixed, and as many are new. */
function checksOfHost(host, week, checkCount) {
  const random = randomOf(host + 1);
  const drawn = new Set();
  const replaced = FINDINGS_PER_HOST * CHURN;
  while (drawn.size < FINDINGS_PER_HOST + replaced * WEEKS)
    drawn.add((Math.floor(checkCount * random() ** 2) * 7_919) % checkCount);
  return [...drawn].slice(week * replaced, week * replaced + FINDINGS_PER_HOST);
}

export function makeWeeklyReport(path, hosts, week = 0) {
  const checks = realChecks();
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
    const items = checksOfHost(host, week, checks.length).map(
      (check) => `${checks[check]}<plugin_output>Seen on ${address}.</plugin_output></ReportItem>\n`,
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
