import fc from 'fast-check';
import { ActorIntel } from './actor-intel';
import { claim, galaxy, group } from './fixtures/knowledge';
import type { ActorKnowledge, SourceActor } from './knowledge';

const intelOf = (actors: SourceActor[], ids?: Record<string, string>) => new ActorIntel([{ actors }], ids);

describe('merging', () => {
  it.each([
    ['the same name', 1, [group('G1', 'Heron 7'), galaxy('a', 'HERON-7')]],
    ["each other's name", 1, [group('G1', 'Heron', ['Egret']), galaxy('a', 'Egret', ['Heron'])]],
    ['a name and the id', 1, [group('G1', 'Heron'), galaxy('a', 'Egret', ['Heron', 'G1'])]],
    ['one group in two domains', 1, [group('G1', 'Heron'), group('G1', 'Heron', ['Egret'])]],
    ['one mention', 2, [group('G1', 'Heron'), galaxy('a', 'Egret', ['Heron'])]],
    ['shared aliases', 2, [group('G1', 'Heron', ['x', 'y']), galaxy('a', 'Egret', ['x', 'y'])]],
    ['one catalogue', 2, [galaxy('a', 'Heron', ['Egret']), galaxy('b', 'Egret', ['Heron'])]],
    [
      'a tie',
      3,
      [group('G1', 'Heron', ['A', 'B']), galaxy('a', 'A', ['Heron']), galaxy('b', 'B', ['Heron'])],
    ],
  ])('with %s leaves %i', (_case, count, actors) => {
    expect(intelOf(actors).actors).toHaveLength(count);
  });

  it('keeps every alias, the country and both sources', () => {
    expect(
      intelOf([group('G1', 'Heron', ['Wader']), galaxy('a', 'HERON', ['Egret', 'wader'])]).actors,
    ).toEqual([
      {
        id: 'heron',
        name: 'Heron',
        aliases: ['Egret', 'G1', 'Wader'],
        country: 'ZZ',
        sources: ['misp-galaxy', 'mitre-attack'],
      },
    ]);
  });
});

describe('resolve', () => {
  const intel = intelOf([
    galaxy('a', 'Héron Group', ['Marsh', '白鹭', 'Цапля', 'Egret']),
    galaxy('b', 'Egret', ['Marsh', '黑鹭']),
  ]);

  it.each(['heron_group', ' HERON ', 'ＨＥＲＯＮ group', '白 鹭', 'ЦАПЛЯ'])('finds %s', (name) => {
    expect(intel.resolve(name).actor?.id).toBe('heron-group');
  });

  it.each(['', '--', 'Stork', '鹭', 'constructor'])('does not know "%s"', (name) => {
    expect(intel.resolve(name)).toEqual({ ambiguous: false, actor: null, candidates: [] });
  });

  it('returns both holders of an alias', () => {
    expect(intel.resolve('marsh')).toEqual({ ambiguous: true, actor: null, candidates: intel.actors });
  });

  it("finds an own name ambiguous when it is another's alias, and lists its owner first", () => {
    expect(intel.resolve('egret')).toEqual({
      ambiguous: true,
      actor: null,
      candidates: [intel.actor('egret'), intel.actor('heron-group')],
    });
  });

  it('still credits a claim under such a name to its owner', () => {
    const actors = [galaxy('a', 'Heron', ['Stork']), galaxy('b', 'Stork')];
    const { documented } = new ActorIntel([{ actors, claims: [claim('Stork')] }]);
    expect([...documented.values()]).toMatchObject([[{ actorId: 'stork' }]]);
  });
});

describe('ids', () => {
  it('outlive a new source and a new name', () => {
    const first = new ActorIntel([{ claims: [claim('Egret')] }]);
    const second = new ActorIntel(
      [{ claims: [claim('Egret')], actors: [galaxy('a', 'Stork', ['Egret'])] }],
      first.ids,
    );
    const third = intelOf([galaxy('a', 'Heron'), group('G1', 'Heron')], second.ids);
    expect(third.actors).toMatchObject([{ id: 'egret', name: 'Heron' }]);
  });

  it('lead to the merged actor, sync after sync', () => {
    const apart = intelOf([group('G1', 'Heron'), galaxy('a', 'Egret')]);
    const merged = [group('G1', 'Heron'), galaxy('a', 'Heron')];
    const later = intelOf(merged, intelOf(merged, apart.ids).ids);
    expect(later.actor('egret')?.id).toBe('heron');
  });

  it('are never given to another actor', () => {
    const emptied = intelOf([], intelOf([galaxy('a', 'Heron')]).ids);
    expect(intelOf([galaxy('b', 'Heron')], emptied.ids).actors[0]?.id).toBe('heron-2');
  });
});

describe('for any knowledge', () => {
  const name = fc.constantFrom('Heron', 'HERON', 'Heron Group', 'Egret', 'Stork', 'Ibis', '白鹭', 'G1');
  const aliases = fc.array(name, { maxLength: 3 });
  const part: fc.Arbitrary<ActorKnowledge> = fc.record({
    actors: fc.array(
      fc
        .tuple(fc.constantFrom(group, galaxy), fc.constantFrom('G1', 'G2', 'G3'), name, aliases)
        .map(([make, ref, own, others]) => make(ref, own, others)),
      { maxLength: 2 },
    ),
    claims: fc.array(
      fc
        .tuple(name, aliases, fc.string())
        .map(([actor, actorAliases, evidence]) => claim(actor, { actorAliases, evidence })),
      { maxLength: 2 },
    ),
  });
  const parts = fc.array(part, { maxLength: 5 });
  const options = { seed: 4, numRuns: 500 };

  it('the order makes no difference', () => {
    const view = ({ ids, actors, documented }: ActorIntel) => JSON.stringify([ids, actors, [...documented]]);
    fc.assert(
      fc.property(parts, (all) => view(new ActorIntel(all)) === view(new ActorIntel(all.toReversed()))),
      options,
    );
  });

  it('ids are distinct and URL-safe, and a repeated sync changes none', () => {
    fc.assert(
      fc.property(parts, parts, (before, after) => {
        const intel = new ActorIntel(after, new ActorIntel(before).ids);
        const ids = intel.actors.map(({ id }) => id);
        expect([...new Set(ids)].filter((id) => /^[a-z0-9-]+$/.test(id))).toEqual(ids);
        expect(new ActorIntel(after, intel.ids).actors).toEqual(intel.actors);
      }),
      options,
    );
  });
});
