import { read } from '../../fixtures/json-reports';
import { summarise } from '../../summarise';

const CART = { 'bom-ref': 'cart', name: 'cart', version: '1.0', purl: 'pkg:npm/cart@1.0' };
const SUBJECT = { 'bom-ref': 'root', type: 'application', name: 'shop', purl: 'pkg:npm/shop@2.0' };
const entryOf = (fields = {}, ref = 'cart'): object => ({
  id: 'CVE-2026-1000',
  ratings: [{ severity: 'high' }],
  affects: [{ ref }],
  ...fields,
});
const bomOf = (fields: object): object => ({
  bomFormat: 'CycloneDX',
  metadata: { component: SUBJECT },
  components: [CART],
  vulnerabilities: [],
  ...fields,
});
const EXPLOITABLE = { analysis: { state: 'exploitable' } };

describe('what a CycloneDX document states', () => {
  it.each([
    ['a scan with an analysis', { vulnerabilities: [entryOf(EXPLOITABLE)] }, undefined],
    ['a clean scan', { components: [] }, undefined],
    [
      'statements that all say resolved',
      { components: [], vulnerabilities: [entryOf({ analysis: { state: 'resolved' } })] },
      { isIncomplete: true },
    ],
    [
      'an incomplete inventory',
      { compositions: [{ aggregate: 'incomplete_first_party_only' }] },
      { isIncomplete: true },
    ],
    [
      'an incomplete graph',
      { compositions: [{ aggregate: 'incomplete', dependencies: ['cart'] }] },
      undefined,
    ],
    [
      'system packages',
      { components: ['noarch', 'noarch', 'aarch64'].map((arch) => ({ purl: `pkg:rpm/a/b@1?arch=${arch}` })) },
      { architecture: 'arm64' },
    ],
  ])('gives the extent of %s', async (_name, fields, extent) => {
    expect((await read(bomOf(fields))).assets.get('1')?.extent).toEqual(extent);
  });

  it.each([
    ['the product', [], 'root', ''],
    ['the product, beside an inventory', [CART], 'root', ''],
    ['a package', [], CART.purl, 'cart'],
  ])('reads a statement about %s', async (_name, components, ref, location) => {
    const { findings, assets } = await read(
      bomOf({ components, vulnerabilities: [entryOf(EXPLOITABLE, ref)] }),
    );
    expect(findings).toMatchObject([{ location, isStatement: true }]);
    expect(assets.get('1')?.extent).toEqual({ isIncomplete: true });
  });

  it.each([
    [
      { state: 'false_positive', detail: 'Other cart' },
      { state: 'dismissed', statement: 'false positive: Other cart' },
    ],
    [
      { state: 'not_affected', justification: 'code_not_reachable', response: ['will_not_fix'] },
      {
        state: 'dismissed',
        statement: 'not affected: code not reachable',
        justification: 'vulnerable_code_not_in_execute_path',
      },
    ],
    [
      { state: 'exploitable', response: ['can_not_fix'] },
      { state: 'accepted', statement: 'can not fix' },
    ],
    [{ state: 'in_triage', response: ['update'] }, undefined],
  ])('reads the analysis %j', async (analysis, suppression) => {
    const { findings, suppressed = [] } = await read(bomOf({ vulnerabilities: [entryOf({ analysis })] }));
    expect([...findings, ...suppressed].map((finding) => [finding.location, finding.suppression])).toEqual([
      ['cart', suppression],
    ]);
  });

  it('reads responses and compositions in XML', async () => {
    const { findings, assets } = await read(`<bom xmlns="http://cyclonedx.org/schema/bom/1.5">
      <components><component bom-ref="cart"><name>cart</name></component></components>
      <compositions><composition><aggregate>incomplete</aggregate></composition></compositions>
      <vulnerabilities><vulnerability><id>CVE-2026-1000</id>
        <analysis><responses><response>will_not_fix</response><response>update</response></responses></analysis>
        <affects><target><ref>cart</ref></target></affects>
      </vulnerability></vulnerabilities></bom>`);
    expect(findings).toMatchObject([{ location: 'cart', suppression: { state: 'accepted' } }]);
    expect(assets.get('1')?.extent).toEqual({ isIncomplete: true });
  });

  it('counts an entry whose first component is unaffected', async () => {
    const affects = [
      { ref: 'cart', versions: [{ version: '1.0', status: 'unaffected' }] },
      { ref: 'pkg:npm/till@1' },
    ];
    const report = await read(bomOf({ vulnerabilities: [entryOf({ affects })] }));
    expect(report.suppressed).toMatchObject([{ location: 'cart', fixedVersion: null }]);
    expect(summarise(report).totalFindings).toBe(1);
  });

  it.each([
    [
      {
        name: '/ci/7',
        externalReferences: [{ type: 'vcs', url: 'git@git.example.com:shop.git' }],
        properties: [{ name: 'git:branch', value: 'next' }],
      },
      { name: 'https://git.example.com/shop', formerName: '/ci/7', attributes: { branch: 'next' } },
    ],
    [
      { name: 'api', externalReferences: [{ type: 'vcs', url: 'https://git.example.com/shop' }] },
      { name: 'api' },
    ],
    [
      { name: 'shop', type: 'container', purl: 'pkg:oci/shop?tag=pr-7' },
      { name: 'shop', attributes: { tag: 'pr-7' } },
    ],
  ])('names the subject %j', async (component, asset) => {
    expect((await read(bomOf({ metadata: { component } }))).assets.get('1')?.asset).toMatchObject(asset);
  });

  it.each([
    [[], 'info', true],
    [[{ severity: 'unknown' }], 'info', true],
    [[{ severity: 'none' }], 'info', undefined],
    [[{ severity: 'unknown' }, { severity: 'Important' }], 'high', undefined],
    [[{ score: '5.3' }], 'medium', undefined],
  ])('rates %j', async (ratings, severity, unrated) => {
    const [finding] = (await read(bomOf({ vulnerabilities: [entryOf({ ratings })] }))).findings;
    expect([finding?.severity, finding?.detection?.unrated]).toEqual([severity, unrated]);
  });
});
