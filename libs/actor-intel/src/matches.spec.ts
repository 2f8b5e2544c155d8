import { ActorIntel } from './actor-intel';
import { claim, CVE, galaxy, group } from './fixtures/knowledge';
import type { IocEvent } from './knowledge';

const actors = [group('G1', 'Heron', ['Wader', 'Marsh']), galaxy('a', 'Egret', ['Marsh'])];

describe('documented use', () => {
  it('is one match per actor, with the best evidence and every source', () => {
    const claims = [
      claim('NewLocker', { source: 'table', basis: 'ransomware-table' }),
      claim('wader', { source: 'table', basis: 'ransomware-table' }),
      claim('Heron', { source: 'mitre-attack', basis: 'procedure', evidence: 'It scanned.' }),
      claim('Heron', { source: 'mitre-attack', basis: 'procedure', evidence: 'It was exploited.' }),
    ];
    expect(new ActorIntel([{ actors, claims }]).documented.get(CVE)).toMatchObject([
      {
        actorId: 'heron',
        confidence: 0.95,
        sources: ['mitre-attack', 'table'],
        evidence: 'It was exploited.',
        ransomware: true,
      },
      { actorId: 'newlocker', confidence: 0.75, matchType: 'direct_cve' },
    ]);
  });

  it('is not guessed from an ambiguous name', () => {
    const intel = new ActorIntel([{ actors, claims: [claim('Marsh')] }]);
    expect([intel.documented.size, intel.actors.length, intel.ambiguousClaims]).toEqual([
      0,
      2,
      [claim('Marsh')],
    ]);
  });
});

describe('heuristics', () => {
  it('match by product, capped, and without the documented actors', () => {
    const others = [1, 2, 3, 4, 5, 6].map((n) => `CVE-2024-100${n}`);
    const claims = [...'ABCDEFG'].flatMap((name) => others.map((cveId) => claim(name, { cveId })));
    const intel = new ActorIntel([{ claims: [...claims, claim('A')] }]);
    const productIs = (name: string) => new Map([CVE, ...others].map((id) => [id, [name]]));

    const matches = intel.heuristic(CVE, productIs('Widget'));
    expect(matches.map(({ actorName }) => actorName).join('')).toBe('BCDEF');
    expect(matches[0]).toMatchObject({
      matchType: 'product',
      confidence: 0.45,
      evidence: expect.stringMatching(/^Inferred.*CVE-2024-1006 \(Widget\).*3 more/),
    });
    expect(intel.heuristic(CVE, productIs('n/a'))).toEqual([]);
  });

  it('match by rare techniques only', () => {
    const groups = Array.from({ length: 20 }, (_, n) =>
      group(`G${n}`, `Group ${n}`, [], n === 7 ? ['T1001', 'T1002'] : ['T1001']),
    );
    const mappings = ['T1001', 'T1002'].flatMap((techniqueId) =>
      ['one', 'two'].map((source) => ({ source, cveId: CVE, techniqueId, role: 'primary_impact' })),
    );
    const intel = new ActorIntel([{ actors: groups, mappings, techniques: [{ id: 'T1002', name: 'Rare' }] }]);
    expect(intel.heuristic(CVE, new Map())).toMatchObject([
      {
        actorId: 'group-7',
        matchType: 'technique',
        confidence: 0.1,
        evidence: expect.stringContaining('to T1002 (Rare),'),
      },
    ]);
    expect(intel.techniquesOf(CVE)).toEqual([
      { id: 'T1001', name: null, role: 'primary_impact', sources: ['one', 'two'] },
      { id: 'T1002', name: 'Rare', role: 'primary_impact', sources: ['one', 'two'] },
    ]);
  });
});

describe('IOCs', () => {
  it('belong to an actor only through a tag that names it alone', () => {
    const events = ['Wader', 'Marsh', 'Nobody'].map((tag): IocEvent => ({
      source: 'CERT',
      uuid: tag,
      title: tag,
      day: null,
      tlp: null,
      actors: [tag],
      indicators: [{ type: 'domain', value: `${tag}.example`, toIds: true }],
    }));
    const intel = new ActorIntel([{ actors, events }]);
    expect(intel.iocs).toHaveLength(3);
    expect(intel.iocsOf('heron').map(({ value }) => value)).toEqual(['Wader.example']);
    expect([intel.iocsOf('egret'), intel.iocsOf('nobody')]).toEqual([[], []]);
  });
});
