import { Readable } from 'node:stream';
import { type Asset, newAsset } from '../assets/asset';
import { VexEvaluator } from './apply-vex';
import { readVex, type VexProduct, type VexStatement } from './vex-document';
import { partsOf, productOf, type VexSubject } from './vex-products';

const [A, B] = ['CVE-2099-0001', 'CVE-2099-0002'];
const GATE = 'pkg:npm/gate@1.4.0';

function image(attributes: Asset['attributes'] = { tag: '2.0', digest: 'sha256:bb' }): Asset {
  return { ...newAsset(1, 'image', { name: 'ghcr.io/acme/shop', aliases: [], addresses: [] }), attributes };
}

function finding(purls = [GATE], cveIds = [A], kevCveIds: string[] = []): VexSubject {
  return {
    details: {
      rule: 'r',
      cveIds,
      aliases: [],
      purls,
      packageName: 'gate',
      installedVersion: purls.length > 0 ? null : '1.4.0',
    },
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

function coversFinding(products: VexProduct[], asset: Asset, subject: VexSubject): boolean {
  return partsOf(asset, subject).every((part) => part.match(products) === true);
}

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
    ['pkg:docker/acme/shop@2.0?repository_url=ghcr.io', undefined, true],
    ['pkg:docker/shop@2.0', undefined, false],
    ['pkg:docker/acme/shop@2.0', undefined, false],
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

  it.each([
    ['pkg:npm/shop', { version: '2.0.0' }, true],
    ['pkg:npm/shop@v2.0.0', { version: '2.0.0' }, true],
    ['pkg:npm/shop@1.0.0', { version: '2.0.0' }, false],
    ['pkg:npm/shop@1.0.0', {}, true],
  ])('%s covers the project with %j: %s', (id, attributes, covers) => {
    const project = { ...newAsset(1, 'project', { name: 'shop', aliases: [], addresses: [] }), attributes };
    expect(coversFinding([{ id, subcomponents: [GATE] }], project, finding())).toBe(covers);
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
      `${B} entered KEV after another statement about its finding was made.`,
    ],
    ["only the other's statement is older than KEV", [old, aboutB], 'dismissed', undefined],
    [
      'an older statement disagrees',
      [{}, aboutB, { ...old, status: 'affected' }],
      'dismissed',
      'A later statement replaces it.',
    ],
  ])('on a finding with two CVEs, when %s', async (_, statements, state, reason) => {
    const judge = new VexEvaluator(await read(document(...statements)));
    const decision = judge.decide(finding([GATE], [A, B], [B]), image(), {
      intel,
      now: '2026-08-01T00:00:00Z',
    });
    expect([decision?.state, judge.unmatched()[0]?.reason]).toEqual([state, reason]);
  });
});

async function judged(subject: VexSubject, statements: object[], asset = image()) {
  const judge = new VexEvaluator(await read(document(...statements)));
  const intel = {
    asOf: '2026-08-01',
    signals: new Map([[A, { asOf: '2026-08-01', kev: { dateAdded: '2026-03-01' } }]]),
  };
  const decision = judge.decide(subject, asset, { intel, now: '2026-08-01T00:00:00Z' });
  return [decision?.state ?? 'open', ...judge.unmatched().map(({ reason }) => reason)];
}

const about = (id: string, ...components: string[]) => ({
  products: [{ '@id': id, subcomponents: components.map((component) => ({ '@id': component })) }],
});

describe('qualifiers', () => {
  const [DEB, APK, JAR] = ['pkg:deb/debian/ssl@3', 'pkg:apk/alpine/ssl@3', 'pkg:maven/a/b@1'];

  it.each([
    [DEB, '', 'arch=amd64&distro=debian-12', true],
    [DEB, 'arch=amd64&distro=debian-12', 'distro=debian-12.4&arch=amd64&upstream=x', true],
    [DEB, 'ARCH=x86_64&distro=bookworm&classifier=', 'arch=amd64&distro=debian-12', true],
    [DEB, 'arch=s390x', 'arch=amd64', false],
    [DEB, 'arch=amd64', '', false],
    [DEB, 'distro=debian-1', 'distro=debian-12', false],
    [DEB, 'distro=debian-12.4', 'distro=debian-12', false],
    [DEB, 'distro=ubuntu-12', 'distro=debian-12', false],
    [DEB, 'epoch=1', 'epoch=2', false],
    [DEB, 'epoch=1', '', false],
    [DEB, 'epoch=0&package-id=1&upstream=x', 'package-id=2', true],
    [DEB, 'unheard_of=1', '', false],
    [APK, 'distro=alpine-3.19', 'distro=3.19.1', true],
    [APK, 'distro=wolfi', 'distro=3.19.1', false],
    [JAR, 'type=jar', '', true],
    [JAR, 'type=war', '', false],
    [JAR, 'classifier=sources', '', false],
    [JAR, 'repository_url=https://repo.example.com/', 'repository_url=repo.example.com', true],
    [JAR, 'repository_url=repo.example.com', '', false],
    [JAR, '#inner', '', false],
  ])('%s?%s covers ?%s: %s', async (base, stated, found, covers) => {
    const id = `${base}?${stated}`;
    for (const statement of [about(id), about('pkg:oci/shop', id)]) {
      const outcome = covers ? ['dismissed'] : ['open', expect.stringMatching(/^It is about \w+=/)];
      expect(await judged(finding([`${base}?${found}`]), [statement])).toEqual(outcome);
    }
  });

  it.each([
    ['pkg:oci/shop?arch=amd64&distro=debian-12', 'dismissed'],
    ['pkg:oci/shop@sha256:bb?os=linux', 'dismissed'],
    [
      'pkg:oci/shop@sha256:bb?arch=arm64',
      'open',
      "It is about arch=arm64, and the finding's report gives arch=amd64.",
    ],
    ['pkg:oci/shop?tag=1.0', 'open', "It is about tag=1.0, and the finding's report gives tag=2.0."],
    ['pkg:oci/shop?variant=v7', 'open', "It is about variant=v7, and the finding's report gives no variant."],
  ])('leaves a finding of %s %s', async (id, ...outcome) => {
    expect(await judged(finding([`${DEB}?arch=amd64&distro=debian-12`]), [about(id)])).toEqual(outcome);
  });

  it('takes from one scanner what another leaves out', async () => {
    const both = finding([`${DEB}?distro=debian-12`, `${DEB}?arch=amd64&distro=debian-12.4`]);
    expect(await judged(both, [about(`${DEB}?arch=amd64&distro=debian-12.4`)])).toEqual(['dismissed']);
  });
});

describe('several installed versions', () => {
  const OLD = 'pkg:npm/gate@1.0.0';
  const installed = (purls: string[]): VexSubject => {
    const subject = finding(purls, [A], [A]);
    return { ...subject, details: { ...subject.details, installedVersion: '1.4.0, 1.0.0' } };
  };

  describe.each([[[GATE, OLD]], [[GATE]], [['pkg:npm/gate']], [[]]])('with the package URLs %j', (purls) => {
    it('are cleared by a statement each', async () => {
      expect(await judged(installed(purls), [about(GATE), about(OLD)])).toEqual(['dismissed']);
    });

    it('are not cleared by a statement about one', async () => {
      expect(await judged(installed(purls), [about(GATE)])).toEqual([
        'open',
        expect.stringMatching(/^Its finding is also in \S*gate.1\.0\.0, which/),
      ]);
    });

    it('are cleared by their own export', () => {
      expect(coversFinding([productOf(image(), installed(purls))], image(), installed(purls))).toBe(true);
    });
  });

  it('stay open when a later statement says that one is affected', async () => {
    const statements = [about('pkg:npm/gate'), { ...about(OLD), status: 'affected' }];
    expect(await judged(installed([GATE, OLD]), statements)).toEqual(['open']);
  });

  it('stay open when one statement is older than the KEV entry', async () => {
    const statements = [{ ...about(OLD), timestamp: '2026-01-01T00:00:00Z' }, about(GATE)];
    expect(await judged(installed([GATE, OLD]), statements)).toEqual([
      'open',
      `${A} entered KEV after the statement was made.`,
      `${A} entered KEV after another statement about its finding was made.`,
    ]);
  });
});

it.each([
  ['nginx', 'pkg:oci/nginx?repository_url=index.docker.io/library/nginx'],
  ['acme/shop', 'pkg:oci/shop?repository_url=index.docker.io/acme/shop'],
  ['ghcr.io/acme/shop', 'pkg:oci/shop?repository_url=ghcr.io/acme/shop'],
  ['localhost/shop', 'pkg:oci/shop?repository_url=localhost/shop'],
  ['registry:5000/shop', 'pkg:oci/shop?repository_url=registry%3A5000/shop'],
  ['out/shop.tar', 'pkg:oci/shop.tar?repository_url=out/shop.tar'],
  ['Shop: R&D', 'pkg:oci/Shop%3A%20R%26D?repository_url=Shop%3A%20R%26D'],
])('exports the image %s as %s, and reads that and its earlier form back', (name, id) => {
  const asset = { ...image(), name };
  const earlier = id.replace(/=.*/, `=${encodeURIComponent(name)}`);
  expect(productOf(asset, finding()).id).toBe(id);
  for (const product of [id, earlier].map((one) => ({ id: one, subcomponents: [GATE] }))) {
    expect(coversFinding([product], asset, finding())).toBe(true);
    expect(coversFinding([product], { ...asset, name: 'other.io/nginx' }, finding())).toBe(false);
  }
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
