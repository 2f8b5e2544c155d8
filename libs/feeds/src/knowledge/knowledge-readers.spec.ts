import { gzipSync } from 'node:zlib';
import {
  actorLinksCsv,
  attackBundle,
  cweCsv,
  mispActors,
  mispEvent,
  ransomwareTable,
  techniqueMappings,
  techniqueMappingsCsv,
  zipOf,
} from '@trisage/testing';
import { feedError, fileOf, noSkips } from '../fixtures/reading';
import { identifyFeed } from '../identify-feed';
import { knowledgeReaders } from '../registry';
import type { KnowledgeFeed, KnowledgePart } from '../types';

const cve = 'CVE-2025-1000';
const other = 'CVE-2025-2000';
const link = { actor: 'Heron', cve, evidence: 'Seen, twice.' };

async function read(feed: KnowledgeFeed, content: unknown): Promise<KnowledgePart & { skips: string[] }> {
  const skips: string[] = [];
  const [part] = await knowledgeReaders[feed](fileOf(content), (reason) => skips.push(reason));
  return { ...(part as KnowledgePart), skips };
}

describe.each<[KnowledgeFeed, string]>([
  ['attack', JSON.stringify(attackBundle([{ id: 'G9001', name: 'Heron' }]))],
  ['misp-actors', JSON.stringify(mispActors([{ name: 'Heron' }]))],
  ['techniques', JSON.stringify(techniqueMappings({ [cve]: ['T1190'] }))],
  ['techniques', techniqueMappingsCsv({ [cve]: ['T1190'] })],
  ['ransomware', ransomwareTable([{ cve, groups: 'Locker' }])],
  ['iocs', JSON.stringify(mispEvent({ uuid: 'a' }))],
  ['actor-links', actorLinksCsv([link])],
  ['actor-links', JSON.stringify([link])],
  ['cwe', cweCsv({ 'CWE-79': 'Cross-site Scripting' })],
])('%s, sample %#', (feed, text) => {
  it('is identified and read, however it is stored', async () => {
    for (const stored of [
      text,
      gzipSync(text),
      zipOf({ 'README.txt': 'Hello', data: text }),
      Buffer.from(`\uFEFF${text}`, 'utf16le'),
    ]) {
      expect(await identifyFeed(fileOf(stored))).toBe(feed);
      expect(await knowledgeReaders[feed](fileOf(stored), noSkips)).toMatchObject([{ entries: 1 }]);
    }
  });

  it('is refused when cut off, with the place', async () => {
    await expect(read(feed, text.slice(0, -16))).rejects.toEqual(feedError(/^feed: line \d/));
  });

  it('is refused when it is something else', async () => {
    for (const stored of [
      '',
      '<html></html>',
      '{"error":"no"}',
      gzipSync(text).subarray(0, 40),
      zipOf({ a: 'b' }),
    ]) {
      await expect(read(feed, stored)).rejects.toEqual(feedError(/^feed: /));
    }
  });
});

describe('ATT&CK', () => {
  const relation = (from: string, type: string, to: string, more: object = {}) => ({
    type: 'relationship',
    id: `relationship--${from}${to}`,
    relationship_type: type,
    source_ref: from,
    target_ref: to,
    ...more,
  });
  const [heron, technique] = ['intrusion-set--G9001', 'attack-pattern--T1190'];
  const bundle = (description: string, more: object[] = []) =>
    attackBundle([{ id: 'G9001', name: 'Heron', uses: { T1190: description } }], '2026-01-15', more);

  it('keeps the sentence, without citations and links', async () => {
    const prose = `It phishes.(Citation: A (2020) ${other}) [Heron](https://attack.example/G9001) hit U.S. Widgets with ${cve} and CVE-2025–3000.(Citation: B) It left.`;
    const { key, day, knowledge } = await read('attack', bundle(prose));
    const text = `Heron hit U.S. Widgets with ${cve} and CVE-2025-3000.`;
    const url = 'https://attack.example/groups/G9001';
    expect([key, day]).toEqual(['enterprise-attack', '2026-01-15']);
    expect(knowledge.claims).toMatchObject([{ cveId: cve, evidence: text, url }, { cveId: 'CVE-2025-3000' }]);
    expect(knowledge.passages).toEqual([{ source: 'mitre-attack', text, url, actors: ['Heron'] }]);
  });

  it('counts campaigns for their group, and neither software nor what is retired', async () => {
    const used = { description: `It used ${other}.` };
    const { knowledge, skips } = await read(
      'attack',
      bundle('Nothing.', [
        { type: 'campaign', id: 'c1' },
        { type: 'campaign', id: 'c2', ...used },
        { type: 'malware', id: 'm' },
        { type: 'intrusion-set', id: 'old', name: 'Old', x_mitre_deprecated: true },
        { type: 'intrusion-set', id: 'nameless' },
        relation('c1', 'attributed-to', heron),
        relation('c1', 'uses', technique, { description: `It used ${cve}.` }),
        relation('c2', 'attributed-to', heron, { revoked: true }),
        relation(heron, 'uses', 'm'),
        relation('m', 'uses', technique, used),
        relation('old', 'uses', technique, used),
      ]),
    );
    expect(knowledge.actors).toHaveLength(1);
    expect(knowledge.claims).toMatchObject([{ actor: 'Heron', cveId: cve, basis: 'campaign' }]);
    expect(skips).toEqual(['feed: line 1: the group has no name']);
  });
});

describe('the MISP galaxy', () => {
  it('gives no claim for a sentence in doubt, and versions that sort as text', async () => {
    const description = `It exploits ${cve}. There are low-confidence ties to ${other}.`;
    const [older, newer] = await Promise.all(
      [99, 100].map((version) => read('misp-actors', mispActors([{ name: 'Heron', description }], version))),
    );
    expect(older?.knowledge.claims).toMatchObject([{ cveId: cve }]);
    expect(`${older?.version}` < `${newer?.version}`).toBe(true);
  });
});

describe('ransomware tables', () => {
  it('give a claim per group and CVE', async () => {
    const rows = [
      { cve: `${cve} & CVE-2025–2000 ("Name")`, groups: '*Broker, Storm-1 (Lock)+' },
      { cve: 'soon', groups: 'X' },
    ];
    const { key, knowledge, skips } = await read('ransomware', ransomwareTable(rows, 'Edge'));
    expect(key).toBe('Edge');
    expect(
      knowledge.claims?.map(({ actor, actorAliases = [], cveId }) => [actor, ...actorAliases, cveId].join()),
    ).toEqual([`Broker,${cve}`, `Broker,${other}`, `Storm-1,Lock,${cve}`, `Storm-1,Lock,${other}`]);
    expect(knowledge.nicknames).toEqual([cve, other].map((cveId) => ({ name: 'Name', cveId })));
    expect(skips).toEqual(['feed: line 6: "soon" holds no CVE id']);
  });
});

describe('MISP events', () => {
  it('give indicators, actor tags and the sharing mark', async () => {
    const indicators = { 'domain|ip': 'bad.example|192.0.2.1', domain: 'bad.example', comment: 'Hello' };
    const { key, knowledge } = await read('iocs', {
      response: [mispEvent({ uuid: 'A', actor: 'Heron', tlp: 'amber', indicators })],
    });
    expect(key).toBe('a');
    expect(knowledge.events).toMatchObject([
      {
        source: 'Example CERT',
        actors: ['Heron'],
        tlp: 'amber',
        indicators: [
          { type: 'domain', value: 'bad.example' },
          { type: 'ip-dst', value: '192.0.2.1' },
        ],
      },
    ]);
  });
});

describe('actor links', () => {
  it.each([
    `Our links\n\nCVE ID;Threat Actor;Evidence\r\n${cve.toLowerCase()} ; Heron;Seen, twice.`,
    { links: [{ Actor: 'Heron', cve_id: [cve], Evidence: 'Seen, twice.' }] },
    `${JSON.stringify(link)}\n`,
  ])('are read as people save them (%#)', async (content) => {
    expect(await identifyFeed(fileOf(content))).toBe('actor-links');
    expect((await read('actor-links', content)).knowledge.claims).toEqual([
      {
        source: 'operator',
        basis: 'operator',
        actor: 'Heron',
        cveId: cve,
        evidence: 'Seen, twice.',
        url: null,
      },
    ]);
  });

  it('report invalid rows, and keep no link that is not a web address', async () => {
    const { knowledge, skips } = await read(
      'actor-links',
      actorLinksCsv([
        { ...link, evidence: 'N/A' },
        { ...link, cve: 'CVE-1' },
        { ...link, url: 'javascript:void(0)' },
      ]),
    );
    expect(knowledge.claims).toMatchObject([{ url: null }]);
    expect(skips.join('\n')).toMatch(
      /line 2: it has no evidence\n.*line 3: "CVE-1" is not.*\n.*line 4: the url/,
    );
  });

  it('need evidence, and are withdrawn by a file with no rows', async () => {
    await expect(read('actor-links', `actor,cve\nHeron,${cve}\n`)).rejects.toEqual(
      feedError('no evidence column'),
    );
    expect(await read('actor-links', actorLinksCsv([]))).toMatchObject({ key: 'feed', entries: 0 });
  });
});
