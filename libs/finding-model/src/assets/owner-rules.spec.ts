import fc from 'fast-check';
import { type Asset, newAsset } from './asset';
import { type OwnerRule, parseCidr, withOwnerRules } from './owner-rules';

const RULE: OwnerRule = { cidr: null, name: null, os: null, owner: 'Ops', tags: [], context: {} };
const HOST: Asset = {
  ...newAsset(1, 'host', {
    name: 'web01.example.com',
    aliases: ['www'],
    addresses: ['10.1.2.3', '2001:db8::1'],
  }),
  os: 'Microsoft Windows Server 2019',
};

it.each([
  [{}, 'Ops'],
  [{ cidr: '10.1.0.0/16' }, 'Ops'],
  [{ cidr: '2001:db8::/32' }, 'Ops'],
  [{ cidr: '10.2.0.0/16' }, null],
  [{ name: 'WEB??.*' }, 'Ops'],
  [{ name: 'www' }, 'Ops'],
  [{ name: 'web' }, null],
  [{ os: 'windows*2019' }, 'Ops'],
  [{ cidr: '10.1.0.0/16', os: 'linux' }, null],
])('a rule of %j gives the owner %s', (conditions, owner) => {
  expect(withOwnerRules(HOST, [{ ...RULE, ...conditions }]).owner).toBe(owner);
});

it('takes the first rule, and keeps what the asset has', () => {
  const rules = [
    { ...RULE, tags: ['pci'], context: { reachable: true, internet_facing: true } },
    { ...RULE, tags: ['late'] },
  ];
  expect(withOwnerRules({ ...HOST, owner: 'Web', context: { reachable: false } }, rules)).toMatchObject({
    owner: 'Web',
    tags: ['pci'],
    context: { reachable: false, internet_facing: true },
  });
});

it.each([
  ['10.0.0.1', '10.0.0.1/32'],
  ['::1', '::1/128'],
  ['10.0.0.0/33', null],
  ['10.1/16', null],
  ['10.0.0.0/', null],
])('reads the range %s as %s', (text, cidr) => {
  expect(parseCidr(text)).toBe(cidr);
});

it('matches names as a regular expression would', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[ab]{1,6}$/), fc.stringMatching(/^[ab*?]{1,6}$/), (name, pattern) => {
      const fits = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`).test(name);
      expect(withOwnerRules({ ...HOST, name, aliases: [] }, [{ ...RULE, name: pattern }]).owner).toBe(
        fits ? 'Ops' : null,
      );
    }),
    { seed: 7, numRuns: 500 },
  );
});
