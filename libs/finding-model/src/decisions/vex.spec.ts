import { Readable } from 'node:stream';
import { type Asset, newAsset } from '../assets/asset';
import { VexJudge } from './apply-vex';
import { readVex, type VexStatement } from './vex-document';
import { coversFinding, productOf, type VexSubject } from './vex-products';

const [A, B] = ['CVE-2099-0001', 'CVE-2099-0002'];
const GATE = 'pkg:npm/gate@1.4.0';

function image(attributes: Asset['attributes'] = { tag: '2.0', digest: 'sha256:bb' }): Asset {
  return { ...newAsset(1, 'image', { name: 'ghcr.io/acme/shop', aliases: [], addresses: [] }), attributes };
}

function finding(purls = [GATE], cveIds = [A], kevCveIds: string[] = []): VexSubject {
  return {
    details: { rule: 'r', cveIds, aliases: [], purls, packageName: 'gate', installedVersion: '1.4.0' },
    history: { location: 'gate' },
    handling: { decision: null },
    kevCveIds,
  };
}

function document(...statements: object[]): string {
  return JSON.stringify({
    timestamp: '2026-07-02T09:00:00Z',
    statements: statements.map((given) => ({
      vulnerability: { name: A },
      products: [{ '@id': GATE }],
      status: 'fixed',
      ...given,
    })),
  });
}

const read = (text: string): Promise<VexStatement[]> => readVex(Readable.from([Buffer.from(text)]));

describe('products', () => {
  it.each([
    [GATE, [GATE], true],
    ['pkg:npm/gate', [GATE], true],
    ['pkg:npm/gate@1.4.0', [], true],
    ['pkg:npm/gate@1.4.1', [GATE], false],
    ['pkg:pypi/gate@1.4.0', [GATE], false],
    [GATE, [GATE, 'pkg:npm/gate@1.0.0'], false],
    ['pkg:npm/@acme/gate@1', ['pkg:npm/%40acme/gate@1'], true],
    ['pkg:golang/a.io/b@1.2.0', ['pkg:golang/a.io/b@v1.2.0'], true],
    ['pkg:deb/debian/zlib@1%3A1.2', ['pkg:deb/debian/zlib@1.2?epoch=1'], true],
    ['pkg:pypi/Typing_Extensions@4', ['pkg:pypi/typing-extensions@4'], true],
  ])('%s covers %j: %s', (id, purls, covers) => {
    expect(coversFinding([{ id, subcomponents: [] }], image(), finding(purls))).toBe(covers);
  });

  it.each([
    ['ghcr.io/acme/shop', undefined, true],
    ['ghcr.io/acme/shop:2.0', undefined, true],
    ['ghcr.io/acme/shop:1.0', undefined, false],
    ['pkg:oci/shop@sha256%3Abb', undefined, true],
    ['pkg:oci/shop@sha256:aa?tag=2.0', undefined, false],
    ['pkg:oci/shop?repository_url=ghcr.io/other/shop', undefined, false],
    ['pkg:oci/shop@sha256:aa', { tag: '2.0' }, false],
    ['pkg:oci/shop@sha256:aa?tag=1.0', { tag: '2.0' }, false],
    ['pkg:oci/shop@sha256:aa?tag=2.0', { tag: '2.0' }, true],
    ['pkg:oci/shop@sha256:aa', { tag: '2.0', imageId: 'sha256:aa' }, true],
    ['ghcr.io/acme/shop:1.0', { digest: 'sha256:bb' }, false],
  ])('%s covers the build %j: %s', (id, attributes, covers) => {
    expect(coversFinding([{ id, subcomponents: [] }], image(attributes), finding())).toBe(covers);
  });

  it('does not take a host for the image of its name', () => {
    const host = newAsset(1, 'host', { name: 'shop', aliases: [], addresses: [] });
    expect(coversFinding([{ id: 'pkg:oci/shop', subcomponents: [] }], host, finding())).toBe(false);
    expect(coversFinding([productOf(host, finding())], host, finding())).toBe(true);
  });

  it.each([
    ['pkg:oci/shop', GATE, true],
    ['pkg:oci/shop', 'pkg:npm/other', false],
    ['pkg:oci/other', GATE, false],
  ])('%s narrowed to %s covers it: %s', (id, component, covers) => {
    expect(coversFinding([{ id, subcomponents: [component] }], image(), finding())).toBe(covers);
  });
});

describe('verdicts', () => {
  const old = { timestamp: '2026-01-01T00:00:00Z' };
  const aboutB = { vulnerability: { name: B } };
  const intel = {
    asOf: '2026-08-01',
    signals: new Map([[B, { asOf: '2026-08-01', kev: { dateAdded: '2026-03-01' } }]]),
  };

  it.each([
    ['both are cleared', [{}, aboutB], 'dismissed', undefined],
    ['one is cleared', [{}], undefined, 'Its finding has other CVEs, which the document does not clear.'],
    ['one is affected', [{}, { ...aboutB, status: 'affected' }], undefined, undefined],
    [
      'one entered KEV later',
      [{}, { ...aboutB, ...old }],
      undefined,
      `${B} entered KEV after the statement was made.`,
    ],
    ["only the other's statement is older than KEV", [old, aboutB], 'dismissed', undefined],
    [
      'an older statement disagrees',
      [{}, aboutB, { ...old, status: 'affected' }],
      'dismissed',
      'A later statement replaces it.',
    ],
  ])('on a finding with two CVEs, when %s', async (_, statements, state, reason) => {
    const judge = new VexJudge(await read(document(...statements)));
    const decision = judge.decide(finding([GATE], [A, B], [B]), image(), {
      intel,
      now: '2026-08-01T00:00:00Z',
    });
    expect([decision?.state, judge.unmatched()[0]?.reason]).toEqual([state, reason]);
  });
});

describe('readVex', () => {
  it('reads every document of a file', async () => {
    const statements = await read(`${document({})}\n${document({ vulnerability: B })}`);
    expect(statements.map(({ number, names }) => [number, names])).toEqual([
      [1, [A]],
      [2, [B]],
    ]);
  });

  it.each([
    ['{"bomFormat":"CycloneDX"}', 'no "statements" list'],
    [document({ timestamp: '02/07/2026' }), 'statement 1: its timestamp "02/07/2026" is not a time'],
    [document({}, { status: 'not_affected' }), 'statement 2: not_affected needs a justification'],
  ])('refuses %s', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});
