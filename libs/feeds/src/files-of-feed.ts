import { eventFilesOf } from './iocs/feed-manifest';
import type { NetworkOptions } from './network/network-options';
import { parseWebUrl, urlWithin } from './network/urls';
import type { KnowledgeFeed } from './types';

const FILE_ENDING = /\.(json|ndjson|jsonl|csv|tsv|txt|md|zip|gz)$/i;
const MANIFEST = /\/manifest\.json$/;
const RANSOMWARE_TABLES = [
  'Applications',
  'Drivers',
  'FileTransferServers',
  'Linux',
  'Microsoft',
  'NetworkEdge',
  'RMM_Tools',
  'Virtualization',
];

const FILES_IN_FOLDER: Partial<Record<KnowledgeFeed, string[]>> = {
  techniques: [
    'mappings-explorer/main/mappings/kev/attack-16.1/kev-07.28.2025/enterprise/kev-07.28.2025_attack-16.1-enterprise.json',
    'attack_to_cve/master/Att%26ckToCveMappings.csv',
  ],
  ransomware: RANSOMWARE_TABLES.map((table) => `${table}.md`),
};

/** The usual names of the feeds that are one file. Their URL is a folder only if it ends in a slash. */
const ONLY_FILE: Partial<Record<KnowledgeFeed, string>> = {
  attack: 'enterprise-attack.json',
  'misp-actors': 'threat-actor.json',
  cwe: '1000.csv.zip',
};

export function namesFile(url: string): boolean {
  return FILE_ENDING.test(parseWebUrl(url).pathname);
}

/** The URLs to download: the URL itself when it names a file, else the feed's files in that folder. */
export async function filesOfFeed(
  feed: KnowledgeFeed,
  url: string,
  options: NetworkOptions,
): Promise<string[]> {
  const folder = parseWebUrl(url);
  if (feed === 'iocs') folder.pathname = folder.pathname.replace(MANIFEST, '/');
  if (FILE_ENDING.test(folder.pathname)) return [url];

  const onlyFile = folder.pathname.endsWith('/') ? ONLY_FILE[feed] : undefined;
  const names =
    feed === 'iocs'
      ? await eventFilesOf(folder.href, options)
      : onlyFile
        ? [onlyFile]
        : FILES_IN_FOLDER[feed];
  return names?.map((name) => urlWithin(folder.href, name).href) ?? [url];
}
