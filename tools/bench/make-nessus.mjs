import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The hosts of every real version 2 host scan, in turn and under new names, up to a size. */
export function makeNessus(scansDir, path, bytes, network) {
  const reports = readdirSync(scansDir)
    .sort()
    .map((name) => readFileSync(join(scansDir, name), 'utf8'))
    .filter((text) => text.includes('<NessusClientData_v2') && text.includes('"host-ip"'));
  const hosts = reports.flatMap((text) => text.match(/<ReportHost[\s>].*?<\/ReportHost>/gs) ?? []);
  const [head] = reports[0].match(/^.*?<Report [^>]*>/s);
  const tail = '</Report></NessusClientData_v2>\n';

  const parts = [head];
  let left = bytes - Buffer.byteLength(head + tail);
  for (let turn = 0, misses = 0; misses < hosts.length; turn++) {
    const host = renamed(hosts[turn % hosts.length], `10.${network}.${turn >> 8}.${turn & 255}`);
    if (Buffer.byteLength(host) > left) misses++;
    else left -= Buffer.byteLength(parts[parts.push(host) - 1]);
  }
  writeFileSync(path, parts.join('') + tail);
  return path;
}

function renamed(host, address) {
  return host
    .replace(/<ReportHost name="[^"]*"/, `<ReportHost name="${address}"`)
    .replace(/(<tag name="host-ip">)[^<]*/, `$1${address}`)
    .replace(
      /(<tag name="(?:host-fqdn|hostname|netbios-name)">)[^<]*/g,
      `$1host-${address.replaceAll('.', '-')}`,
    );
}
