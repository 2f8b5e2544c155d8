import { asNumber, asText, type JsonObject } from '@trisage/text-streams';
import { readItem, type ReadItem } from '../read-item';
import { amended, byTitle, found, foundAll, type Identify, idsOf, readGeneric, xmlText } from './fields';

/** All the issues that Burp's extensions raise share this type. */
const EXTENSION_TYPE = 0x08000000;

function urlOf({ protocol, host, port, path }: JsonObject): string {
  const name = asText(host) ?? '';
  const authority = [name.includes(':') ? `[${name}]` : name, asNumber(port)].filter(Boolean).join(':');
  const scheme = asText(protocol);
  return scheme ? `${scheme}://${authority}/${asText(path) ?? ''}` : authority;
}

/** Nuclei's parser spells a site and a path as every web scanner's does. */
export async function readOnSite(
  item: JsonObject,
  endpoint: JsonObject,
  id: string | null,
): Promise<ReadItem> {
  if (!asText(endpoint['protocol'])?.startsWith('http'))
    return { finding: undefined, asset: null, tool: null };
  const { asset, finding } = await readItem('nuclei', {
    'template-id': 'any',
    info: { name: 'any' },
    type: 'http',
    'matched-at': urlOf(endpoint),
  });
  const read = await readGeneric(item, { vuln_id_from_tool: id });
  if (!finding || asset?.kind !== 'site') return { ...read, finding: undefined };
  return amended({ ...(id ? read : byTitle(read)), asset }, { location: finding.location });
}

/** By its title, because several of ZAP's alerts share the one id that DefectDojo keeps. */
export const ofZap: Identify = async (item, endpoint) =>
  amended(await readOnSite(item, endpoint, null), { location: '' });

export const ofQualysWeb: Identify = (item, endpoint) =>
  readOnSite(item, endpoint, found(item['vuln_id_from_tool'], /^(\d+)$/));

/** DefectDojo joins the issues of one type, and keeps their addresses only in the description. */
export const ofBurp: Identify = async (item) => {
  const addresses = foundAll(item['description'], /^URL: (https?:\/\/[^/\s]+)(\S*)$/gm);
  if (addresses.length > 1 && (asNumber(item['vuln_id_from_tool']) ?? 0) >= EXTENSION_TYPE)
    return "DefectDojo joins all the issues of Burp's extensions under one title";
  const read: ReadItem[] = [];
  for (const [origin, path] of addresses) {
    const fields = { type: item['vuln_id_from_tool'], name: item['title'], severity: item['severity'] };
    const elements = Object.entries({ ...fields, host: origin, path }).map(
      ([name, value]) => `<${name}>${xmlText(value)}</${name}>`,
    );
    read.push(await readItem('burp', `<issues><issue>${elements.join('')}</issue></issues>`));
  }
  return read;
};

export const ofNuclei: Identify = (item, endpoint) =>
  readItem('nuclei', {
    'template-id': item['vuln_id_from_tool'],
    'matcher-name': item['component_name'],
    'matched-at': urlOf(endpoint),
    type: asText(endpoint['protocol'])?.startsWith('http') ? 'http' : 'network',
    info: {
      name: item['title'],
      severity: item['severity'],
      remediation: item['mitigation'],
      classification: {
        'cve-id': idsOf(item),
        'cvss-score': item['cvssv3_score'],
        'cvss-metrics': item['cvssv3'],
      },
    },
  });
