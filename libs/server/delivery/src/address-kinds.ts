import ipaddr from 'ipaddr.js';
import { isIP } from 'node:net';

/** `special` is loopback, multicast and the rest of IANA's special-purpose lists. */
export type AddressKind = 'public' | 'private' | 'special' | 'forbidden';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

function within(...cidrs: string[]): (address: Address) => boolean {
  const ranges = cidrs.map((cidr) => ipaddr.parseCIDR(cidr));
  return (address) =>
    ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));
}

/** Link-local, where clouds serve a machine's credentials, and two such services that lie in private ranges. */
const isForbidden = within('169.254.0.0/16', 'fe80::/10', '100.100.100.200/32', 'fd00:ec2::254/128');
const isPrivate = within('10.0.0.0/8', '100.64.0.0/10', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7');
const isUnicast = within('0.0.0.0/0', '2000::/3');
const isSpecial = within(
  '0.0.0.0/8',
  '127.0.0.0/8',
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.88.99.0/24',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '224.0.0.0/4',
  '240.0.0.0/4',
  '2001::/23',
  '2001:db8::/32',
  '2002::/16',
  '3fff::/20',
);
/** IPv4-mapped and NAT64: the last 32 bits are where the packets end up. */
const carriesIpv4 = within('::ffff:0:0/96', '64:ff9b::/96');

export function kindOfAddress(text: string): AddressKind {
  if (!isIP(text) || !ipaddr.isValid(text)) return 'forbidden';
  const address = ipaddr.parse(text);
  const target = carriesIpv4(address) ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
  if (isForbidden(target)) return 'forbidden';
  if (isPrivate(address)) return 'private';
  return isUnicast(address) && !isSpecial(address) ? 'public' : 'special';
}
