import { claimOfRecord, claimOfText } from './products';

const product = (cpe) => ({ purl: null, name: cpe.split(':')[3], version: cpe.split(':')[4] ?? null, cpe });
const record = (affected, more) =>
  claimOfRecord({ vendor: 'openbsd', product: 'openssh', origin: 'cpe', fixedIn: [], affected, ...more });

it.each([
  ['a portable release of a listed version', record(['7.4']), 'cpe:/a:openbsd:openssh:7.4p1', true],
  ['a longer version than the listed one', record(['7.4']), 'cpe:/a:openbsd:openssh:7.41', false],
  ['the unnumbered version', record(['-']), 'cpe:/a:openbsd:openssh:7.4', false],
  ['an unknown version', record([{ before: '2.0' }]), 'cpe:/a:openbsd:openssh', true],
  [
    'a letter version before the fix',
    record([{ from: '1.0.1', before: '1.0.1g' }]),
    'cpe:/a:openbsd:openssh:1.0.1f',
    true,
  ],
  [
    'a letter version after the fix',
    record([{ from: '1.0.1', before: '1.0.1g' }]),
    'cpe:/a:openbsd:openssh:1.0.1t',
    false,
  ],
  ['an excluded first version', record([{ after: '7.4', upTo: '8.0' }]), 'cpe:/a:openbsd:openssh:7.4', false],
  [
    'a fixed version of a record with no ranges',
    record(undefined, { fixedIn: ['7.4'] }),
    'cpe:/a:openbsd:openssh:7.5',
    false,
  ],
  ["another vendor's product of that name", record([{}]), 'cpe:/a:acme:openssh:7.4', false],
  [
    "the issuer's spelling",
    record([{}], { origin: 'issuer', vendor: 'Apache Software Foundation', product: 'Apache HTTP Server' }),
    'cpe:/a:apache:http_server:2.4',
    true,
  ],
  [
    'Linux of no version',
    record([{}], { vendor: 'linux', product: 'linux_kernel' }),
    'cpe:/o:linux:linux_kernel',
    false,
  ],
  [
    'Linux of a version',
    record([{}], { vendor: 'linux', product: 'linux_kernel' }),
    'cpe:/o:linux:linux_kernel:5.4',
    true,
  ],
  [
    'an appliance of no version',
    record([{}], { vendor: 'fortinet', product: 'fortios' }),
    'cpe:/o:fortinet:fortios',
    true,
  ],
  ['a typed CPE name', claimOfText('cpe:/a:f5:nginx:1.20'), 'cpe:/a:f5:nginx:1.20', true],
  ['a typed range', claimOfText('nginx <1.20'), 'cpe:/a:f5:nginx:1.20', false],
])('judges %s', (_name, claim, cpe, expected) => {
  expect(claim.covers(product(cpe))).toBe(expected);
});
