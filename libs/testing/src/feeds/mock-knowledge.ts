import { mispActors, mispEvent, ransomwareTable } from './actor-builders';
import { cweCsv, osvRecord } from './advisory-builders';
import { attackBundle, techniqueMappings, techniqueMappingsCsv } from './attack-builders';
import { DEFAULT_DAY } from './defaults';
import type { KnowledgeData } from './knowledge-data';
import { jsonReply, NOT_FOUND, type Reply } from './reply';
import { zipOf } from './zip-builder';

export const KNOWLEDGE_PATHS = {
  attack: '/attack/enterprise-attack.json',
  mispActors: '/misp/threat-actor.json',
  techniques: '/techniques',
  ransomware: '/ransomware',
  iocs: '/iocs',
  osv: '/osv',
  cwe: '/cwe/1000.csv.zip',
};

/** Null for a path that belongs to none of these feeds. */
export function knowledgeFile(data: KnowledgeData, path: string): Reply | null {
  const fileName = path.slice(path.lastIndexOf('/') + 1);
  const feed = Object.entries(KNOWLEDGE_PATHS).find(([, root]) => `${path}/`.startsWith(`${root}/`))?.[0];
  switch (feed) {
    case 'attack':
      return jsonReply(attackBundle(data.attack, data.attackDay));
    case 'mispActors':
      return jsonReply(mispActors(data.mispActors, data.mispVersion));
    case 'techniques':
      return fileName.endsWith('.csv')
        ? { status: 200, body: techniqueMappingsCsv(data.techniques) }
        : jsonReply(techniqueMappings(data.techniques));
    case 'ransomware':
      return { status: 200, body: ransomwareTable(data.ransomware, fileName.replace('.md', '')) };
    case 'iocs':
      return mispFeedFile(data, fileName);
    case 'osv':
      return osvFile(data, decodeURIComponent(path.split('/').at(-2) ?? ''), fileName);
    case 'cwe':
      return { status: 200, body: zipOf({ '1000.csv': cweCsv(data.cwe) }) };
    default:
      return null;
  }
}

function mispFeedFile({ iocs }: KnowledgeData, fileName: string): Reply {
  if (fileName === 'manifest.json')
    return jsonReply(Object.fromEntries(iocs.map(({ uuid, timestamp }) => [uuid, { timestamp }])));
  const event = iocs.find(({ uuid }) => fileName === `${uuid}.json`);
  return event ? jsonReply(mispEvent(event)) : NOT_FOUND;
}

/** A record that names no package is in every ecosystem's folder. */
function osvFile({ osv }: KnowledgeData, folder: string, fileName: string): Reply {
  const records = osv.filter(({ affects, withdrawn }) =>
    withdrawn && !affects
      ? folder === '[EMPTY]'
      : (affects?.some(([ecosystem]) => ecosystem.split(':')[0] === folder) ?? true),
  );
  if (fileName === 'all.zip')
    return {
      status: 200,
      body: zipOf(
        Object.fromEntries(records.map((one) => [`${one.id}.json`, JSON.stringify(osvRecord(one))])),
      ),
    };
  if (fileName === 'modified_id.csv') {
    const lines = records.map(({ id, modified = `${DEFAULT_DAY}T00:00:00Z` }) => `${modified},${id}\n`);
    return { status: 200, body: lines.sort().reverse().join('') };
  }
  const record = records.find(({ id }) => fileName === `${id}.json`);
  return record ? jsonReply(osvRecord(record)) : NOT_FOUND;
}
