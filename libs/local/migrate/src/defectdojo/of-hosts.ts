import { asNumber, asText, type JsonObject } from '@trisage/text-streams';
import { namedAsset } from '../place-findings';
import { readItem, type ReadItem } from '../read-item';
import { amended, byTitle, found, type Identify, idsOf, readGeneric, stated } from './fields';
import { readPackage } from './of-packages';

const OPEN_PORT = 'an open port is no finding here';
/** DefectDojo keeps a service's name in place of its transport. */
const OVER_UDP: readonly unknown[] = ['udp', 'snmp', 'dns'];
/** A signed-in check is listed under the host as a whole, or under SMB's port. */
const PORTS_OF_LOCAL_CHECKS = [0, 139, 445];

async function readOnPort(
  item: JsonObject,
  endpoint: JsonObject,
  fields: JsonObject = {},
): Promise<ReadItem> {
  const { host, address, protocol, fragment } = endpoint;
  const read = await readGeneric(item, { ...fields, endpoints: [{ host }] });
  if (!read.asset) return { ...read, finding: undefined };
  const port = asNumber(endpoint['port']) ?? 0;
  // For Rapid7's DNS, the transport is in the fragment.
  const transport = OVER_UDP.includes(fragment ?? protocol) ? 'udp' : 'tcp';
  const addresses = typeof address === 'string' ? [address] : read.asset.addresses;
  return amended(
    { ...read, asset: { ...read.asset, addresses } },
    { location: port ? `${port}/${transport}` : '', needsCredentials: PORTS_OF_LOCAL_CHECKS.includes(port) },
  );
}

/** DefectDojo's older parsers keep no id for the check. */
async function readCheck(
  item: JsonObject,
  endpoint: JsonObject,
  id: string | null,
  title = item['title'],
): Promise<ReadItem> {
  const read = await readOnPort(item, endpoint, { title, vuln_id_from_tool: id });
  return id ? read : byTitle(read);
}

export const ofNessus: Identify = async (item, endpoint) => {
  if (asText(endpoint['path']) || /Compliance Checks$/i.test(asText(item['title']) ?? ''))
    return "DefectDojo does not keep the check of Nessus's audits and web scans";
  return readCheck(item, endpoint, found(item['vuln_id_from_tool'], /^(\d+)$/));
};

/** The first parser adds the host and the port to the title, and keeps no virtual host. */
export const ofOpenVas: Identify = async (item, endpoint) => {
  const oid = found(item['vuln_id_from_tool'], /^(\d+(?:\.\d+)+)$/);
  const read = await readCheck(item, endpoint, oid, stated(item, 'Name') ?? item['title']);
  return { ...read, ...(!!endpoint['port'] && !endpoint['address'] && { isLocationPartial: true }) };
};

export const ofRapid7: Identify = async (item, endpoint) =>
  /^(?:host up|open port \w+\/\d+)$/i.test(asText(item['title']) ?? '')
    ? OPEN_PORT
    : { ...(await readCheck(item, endpoint, null)), ...(!!endpoint['port'] && { isLocationPartial: true }) };

export const ofNmap: Identify = async (item, endpoint) => {
  const id = asText(item['vuln_id_from_tool']);
  if (!id) return OPEN_PORT;
  if (!id.startsWith('CVE-')) return "only CVEs are read from Nmap's vulners";
  return amended(await readCheck(item, endpoint, id), { needsCredentials: false });
};

/** DefectDojo keeps no transport, and from a CSV file no port either. */
export const ofQualys: Identify = async (item, endpoint) => {
  const qid = found(item['vuln_id_from_tool'], /^(?:qid_)?(\d+)$/i) ?? found(item['title'], /^QID-(\d+)/i);
  const port = endpoint['port'] ?? stated(item, 'Port');
  const title = asText(item['title'])?.replace(/^QID-\d+ \| /i, '');
  return {
    ...(await readCheck(item, { host: endpoint['host'], port }, qid, title)),
    isLocationPartial: true,
  };
};

export const ofDefender: Identify = (item) =>
  readItem('defender', {
    value: [
      {
        ...Object.fromEntries(
          ['cveId', 'machineId', 'fixingKbId', 'productName', 'productVersion'].map((name) => [
            name,
            stated(item, name)?.replace(/^None$/, ''),
          ]),
        ),
        deviceName: stated(item, 'machine Info: computerDnsName')?.replace(/^None$/, ''),
        severity: item['severity'],
      },
    ],
  });

export const ofWazuh: Identify = async (item, endpoint) => {
  // One release of DefectDojo takes each letter of the CVE for an id.
  const id = idsOf(item).find((one) => one.length > 1) ?? found(item['title'], /(CVE-\d+-\d+)/i);
  const host = asText(endpoint['host']) ?? stated(item, 'Agent name');
  const read = await readPackage(item, { ids: [id] });
  const { asset } = await readGeneric(item, { endpoints: [{ host }] });
  return { ...read, asset: asset ?? { ...namedAsset('host', ''), name: null } };
};
