import { issuerProducts } from './products';

const affected = (version: string, rest = {}) => ({ status: 'affected', version, ...rest });
const unaffected = (version: string, rest = {}) => ({ status: 'unaffected', version, ...rest });
const namesIn = (...lists: unknown[]) =>
  issuerProducts(lists).map(({ vendor, product }) => [vendor, product]);

describe('issuerProducts', () => {
  it.each([
    ['the end of a range', [affected('1.0', { lessThan: '1.4' })], ['1.4']],
    ['no last affected version', [affected('1.0', { lessThanOrEqual: '1.4' })], []],
    ['a later unaffected version', [affected('1.9'), unaffected('1.10')], ['1.10']],
    ['no earlier unaffected version', [affected('10.2'), unaffected('9.0')], []],
    [
      'an open unaffected range',
      [affected('6.1'), unaffected('6.1.9', { lessThanOrEqual: '6.1.*' })],
      ['6.1.9'],
    ],
    ['no range before the flaw', [affected('6.1'), unaffected('1', { lessThan: '6.1' })], []],
    ['a change of status', [affected('2', { changes: [{ at: '2.3', status: 'unaffected' }] })], ['2.3']],
    ['no commit', [affected('a1', { lessThan: 'b2', versionType: 'git' })], []],
    [
      'no placeholder',
      ['*', 'publication', 'https://example.com/1'].map((lessThan) => affected('1', { lessThan })),
      [],
    ],
  ])('takes as a fix: %s', (_name, versions, fixedIn) => {
    expect(issuerProducts([[{ product: 'Gate', versions }]])[0]?.fixedIn).toEqual(fixedIn);
  });

  it('drops placeholders and falls back on the package', () => {
    const list = [
      { vendor: 'n/a', product: 'n/a' },
      { vendor: 'N/A', product: 'Gate' },
      { packageName: 'gate-js' },
    ];
    expect(namesIn(list)).toEqual([
      [null, 'Gate'],
      [null, 'gate-js'],
    ]);
  });

  it('drops products that are listed as safe, unless all are', () => {
    const safe = { product: 'Cloud', defaultStatus: 'unaffected' };
    expect(namesIn([safe, { product: 'Gate', versions: [affected('1')] }])).toEqual([[null, 'Gate']]);
    expect(namesIn([safe])).toEqual([[null, 'Cloud']]);
  });

  it("uses a later list only where the issuer's names nothing", () => {
    expect(namesIn([{ product: 'Gate' }], [{ product: 'gate' }])).toEqual([[null, 'Gate']]);
    expect(namesIn([{ product: 'n/a' }], [{ product: 'gate' }])).toEqual([[null, 'gate']]);
  });
});
