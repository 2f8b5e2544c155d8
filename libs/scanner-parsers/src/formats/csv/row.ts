import { distinct } from '@trisage/collections';
import { checkLimit, instantOfSeconds, normalName } from '@trisage/text-streams';
import { isIP } from 'node:net';
import { hostAsset, imageAsset, newAsset, projectName } from '../../common/assets';
import { evidenceOf } from '../../common/evidence';
import { advisoryIds, cveIdsIn } from '../../common/identifiers';
import { fileLocation, parseWebUrl, portLocation } from '../../common/locations';
import { packageFinding } from '../../common/package-finding';
import { statedAdvisory, statedPackage } from '../../common/stated-advisory';
import { label, solutionText, wholeNumber } from '../../common/texts';
import { pathLocation } from '../../common/web-sites';
import { withDetection } from '../../detection/detect';
import type { CsvField, ScannedAsset, ScannerFinding, Severity } from '../../types';

export type Cells = (field: CsvField) => string | null;

export interface Place {
  asset: ScannedAsset;
  location: string;
}

const HOST_AND_PORT = /^(?:\[([\da-f:.]+)\]|([^\s:]+)):(\d{1,5})$/i;
const PORT_AND_PROTOCOL = /(?<!\d)(\d{1,5}) ?\/ ?(tcp|udp)|(tcp|udp) ?\/ ?(\d{1,5})/i;
const MAX_PORT = 65_535;
/** A query and a line number change while the flaw stays. */
const QUERY_OR_LINE = /\?.*|(?<=\.[a-z]{1,10})(?::\d+){1,2}$/i;
/** The days of about 2000 to 2100, as a spreadsheet saves a date that has lost its format. */
const SERIAL_DAYS = { first: 36_526, last: 73_050, ofUnixEpoch: 25_569 };

/** Where a row's flaw is: on each host that it lists, else on its image, project or site. */
export function placesOf(cells: Cells): Place[] {
  const written = nameIn(cells('location'));
  const url = parseWebUrl(written);
  const path = url ? pathLocation(url) : pathOf(written);
  const port = portOf(cells('port'), cells('protocol'));
  const at = (asset: ScannedAsset, ownPort = port): Place => ({
    asset,
    location: [ownPort, path].filter(Boolean).join(' '),
  });
  const onSite = (site: URL): Place => ({
    asset: newAsset('site', label(site.origin)),
    location: path || pathLocation(site),
  });

  const [hosts, addresses] = [listIn(cells('host')), listIn(cells('address'))];
  checkLimit('assetNames', Math.max(hosts.length, addresses.length));
  if (hosts.length + addresses.length > 0)
    return (hosts.length > 0 ? hosts : addresses).map((host) => {
      const site = parseWebUrl(host);
      if (site) return onSite(site);
      const [, ipv6, name = ipv6 ?? host, ownPort] = HOST_AND_PORT.exec(host) ?? [];
      // Nothing says which of several hosts an address belongs to.
      const asset = hostAsset([name, ...(hosts.length === 1 ? addresses.filter((one) => isIP(one)) : [])]);
      return at(asset, ownPort ? portOf(ownPort, cells('protocol')) : port);
    });
  const [image, project] = [nameIn(cells('image')), nameIn(cells('project'))];
  if (image !== null) return [at(imageAsset([image], null))];
  if (project !== null) return [at(newAsset('project', projectName(project)))];
  return [url ? onSite(url) : at(newAsset('project', null))];
}

/** A row's flaws, without their asset. It has none if it has no title, rule or CVE. */
export function findingsOf(cells: Cells, severity: Severity | null): ScannerFinding[] {
  const [title, rule] = [nameIn(cells('title')), nameIn(cells('rule'))];
  const listed =
    cells('cves')
      ?.normalize('NFKC')
      .replace(/\p{Dash}/gu, '-') ?? '';
  const cveIds = cveIdsIn([listed]);
  const ids = cveIds.length > 0 ? cveIds : advisoryIds('', listIn(listed)).aliases;
  checkLimit('findingIds', ids.length);
  const affected = statedPackage({
    name: nameIn(cells('package')),
    version: cells('installedVersion'),
    fixed: cells('fixedVersion'),
  });
  const cvss = cells('cvssScore');
  const advisory = statedAdvisory({
    id: '',
    title,
    description: cells('description'),
    cwes: listIn(label(cells('cwes'))),
    rating: severity,
    cvss: [{ score: cvss, vector: cells('cvssVector') ?? (cvss?.includes('AV:') ? cvss : null) }],
  });
  const solution = solutionText(cells('solution'));
  const evidence = evidenceOf(cells('evidence'), title ?? rule ?? '');

  // Rows share a title such as "Outdated server", and the fix of one CVE must not close another.
  const isByCve = rule === null && ids.length > 0;
  return (isByCve ? ids : [rule ?? title ?? []].flat()).map((id) => {
    const made = packageFinding('', { ...advisory, id, otherIds: isByCve ? [] : ids }, affected);
    const finding = { ...made, solution: solution ?? made.solution, evidence };
    return finding.package ? finding : withDetection(finding, { unrated: advisory.unrated });
  });
}

export function placed(finding: ScannerFinding, assetKey: string, location: string): ScannerFinding {
  return finding.package
    ? { ...finding, assetKey, package: { ...finding.package, path: location || null } }
    : { ...finding, assetKey, location };
}

/** As it is written, unless that is a spreadsheet's count of days. */
export function dateOf(cells: Cells): string | null {
  const written = label(cells('firstSeen'));
  const days = Number(written?.replace(',', '.'));
  return days >= SERIAL_DAYS.first && days <= SERIAL_DAYS.last
    ? instantOfSeconds(Math.round((days - SERIAL_DAYS.ofUnixEpoch) * 86_400))
    : written;
}

function nameIn(text: string | null): string | null {
  return label(normalName(label(text) ?? ''));
}

function listIn(text: string | null): string[] {
  return distinct(text?.split(/[,;|\r\n]/).flatMap((item) => nameIn(item) ?? []) ?? []);
}

function pathOf(written: string | null): string {
  const path = written?.replace(QUERY_OR_LINE, '') ?? '';
  return path.startsWith('/') ? path : fileLocation(path);
}

/** What is not one port, such as `80, 443`, is kept as it is written. */
function portOf(stated: string | null, protocol: string | null): string {
  const written = nameIn(stated) ?? '';
  const [, before, after, first = after, last = before] = PORT_AND_PROTOCOL.exec(written) ?? [];
  const port = wholeNumber(last ?? written);
  if (port === null || port > MAX_PORT) return written.toLowerCase();
  // A column of protocols often holds the service's.
  return portLocation(port, /udp/i.test(first ?? label(protocol) ?? '') ? 'udp' : 'tcp');
}
