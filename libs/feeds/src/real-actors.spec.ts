import { ActorIntel } from '@trisage/actor-intel';
import { hasSharedData, sharedPath } from '@trisage/testing';
import { noSkips } from './fixtures/reading';
import {
  fileAt,
  identifyFeed,
  KNOWLEDGE_FEEDS,
  type KnowledgePart,
  knowledgeReaders,
  listFeedFiles,
  readAdvisories,
} from './index';

(hasSharedData() ? describe : describe.skip)('the real actor feeds', () => {
  const parts: KnowledgePart[] = [];
  const skips: string[] = [];
  let intel: ActorIntel;

  beforeAll(async () => {
    for (const folder of ['actors', 'iocs', 'advisories']) {
      for (const file of await listFeedFiles(sharedPath('feeds', folder))) {
        const id = await identifyFeed(file);
        const feed = KNOWLEDGE_FEEDS.find((known) => known === id);
        if (feed) parts.push(...(await knowledgeReaders[feed](file, (reason) => skips.push(reason))));
      }
    }
    intel = new ActorIntel(parts.map(({ knowledge }) => knowledge));
  }, 60_000);

  it('lose nothing but misspelt technique ids', () => {
    expect(skips.filter((reason) => !reason.endsWith('is not an ATT&CK technique id'))).toEqual([]);
    expect(new Set(parts.map(({ key }) => key)).size).toBe(parts.length);
    expect(intel.ambiguousClaims).toEqual([]);
  });

  it.each(['fancy bear', 'APT 28', 'Sofacy'])('know %s as APT28', (name) => {
    expect(intel.resolve(name)).toMatchObject({ ambiguous: false, actor: { id: 'apt28', country: 'RU' } });
  });

  it('leave Grizzly Steppe ambiguous', () => {
    expect(intel.resolve('Grizzly Steppe')).toMatchObject({
      ambiguous: true,
      actor: null,
      candidates: [{ name: 'APT28' }, { name: 'APT29' }],
    });
  });

  it('document who used what', () => {
    expect(
      intel.documented.get('CVE-2021-44228')?.find(({ actorName }) => actorName === 'Magic Hound'),
    ).toMatchObject({
      evidence: expect.stringMatching(/^Magic Hound has exploited .*CVE-2021-44228/),
      url: 'https://attack.mitre.org/groups/G0059',
    });
    expect(intel.documented.size).toBeGreaterThanOrEqual(220);
    expect(intel.iocsOf('turla').length).toBeGreaterThan(0);
  });

  it('give the same in any order', () => {
    const reversed = new ActorIntel(parts.map(({ knowledge }) => knowledge).reverse());
    expect(JSON.stringify([reversed.actors, [...reversed.documented], reversed.iocs])).toBe(
      JSON.stringify([intel.actors, [...intel.documented], intel.iocs]),
    );
  });

  it.each([
    ['osv-go', 3894],
    ['osv-rustsec', 521],
  ])('lead every advisory of %s to a CVE', async (name, count) => {
    let found = 0;
    for await (const batch of readAdvisories(
      fileAt(sharedPath('feeds', `advisories/${name}.ndjson.gz`)),
      noSkips,
    )) {
      found += batch.filter(({ cveIds }) => cveIds.length > 0).length;
    }
    expect(found).toBe(count);
  });
});
