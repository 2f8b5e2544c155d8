import { toCsv } from './csv';
import { DEFAULT_DAY } from './defaults';

export interface MispActorValues {
  name: string;
  uuid?: string;
  aliases?: string[];
  country?: string;
  description?: string;
}

export interface RansomwareValues {
  cve: string;
  groups: string;
  product?: string;
}

export interface MispEventValues {
  uuid: string;
  actor?: string;
  tlp?: string;
  timestamp?: number;
  /** By attribute type. */
  indicators?: Record<string, string>;
}

export interface ActorLinkValues {
  actor: string;
  cve: string;
  evidence: string;
  url?: string;
  source?: string;
}

export function mispActors(actors: MispActorValues[], version = 1): object {
  return {
    name: 'Threat Actor',
    type: 'threat-actor',
    values: actors.map(({ name, uuid = `uuid-of-${name}`, aliases, country, description }) => ({
      value: name,
      uuid,
      description,
      meta: { synonyms: aliases, country, refs: ['https://reports.example/actor'] },
    })),
    version,
  };
}

export function ransomwareTable(rows: RansomwareValues[], title = 'Applications'): string {
  const lines = rows.map(
    ({ cve, groups, product = 'Widget' }) =>
      `| ${product} | ${cve} | ${groups} | [report](https://reports.example/ransomware) |\n`,
  );
  return `## ${title}\n\n| Product | CVE(s) | Ransomware Group(s) | Source(s) |\n|---|---|---|---|\n${lines.join('')}`;
}

export function mispEvent({
  uuid,
  actor,
  tlp,
  timestamp = 1_768_435_200,
  indicators = { domain: 'bad.example' },
}: MispEventValues): object {
  const tags = [actor && `misp-galaxy:threat-actor="${actor}"`, tlp && `tlp:${tlp}`];
  return {
    Event: {
      uuid,
      info: 'A test event',
      date: DEFAULT_DAY,
      timestamp: String(timestamp),
      Orgc: { name: 'Example CERT' },
      Tag: tags.filter(Boolean).map((name) => ({ name })),
      Attribute: Object.entries(indicators).map(([type, value]) => ({ type, value, to_ids: true })),
    },
  };
}

export function actorLinksCsv(links: ActorLinkValues[]): string {
  return toCsv([
    ['actor', 'cve', 'evidence', 'url', 'source'],
    ...links.map(({ actor, cve, evidence, url = '', source = '' }) => [actor, cve, evidence, url, source]),
  ]);
}
