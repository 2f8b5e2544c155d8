import { memoize } from '@trisage/collections';
import { normalName } from '@trisage/text-streams';
import ipaddr from 'ipaddr.js';
import { isIP } from 'node:net';

interface Named {
  name: string | null;
  aliases: readonly string[];
  addresses: readonly string[];
}

/** Many machines call themselves this, so it tells none of them apart. */
const NAMELESS = /^localhost(\.localdomain)?$/;

const canonicalAddress = memoize((text: string) =>
  isIP(text) && ipaddr.isValid(text) ? ipaddr.process(text).toString() : null,
);

/** A host's real names, in lower case: no addresses among them. */
export function namesOf({ name, aliases }: Omit<Named, 'addresses'>): string[] {
  return [name ?? '', ...aliases]
    .map((text) => text.toLowerCase().replace(/\.$/, ''))
    .filter((text) => text !== '' && !isIP(text) && !NAMELESS.test(text));
}

/** In one spelling each, so that `2001:DB8:0::1` equals `2001:db8::1`. */
export function addressesOf({ name, addresses }: Omit<Named, 'aliases'>): string[] {
  return [name ?? '', ...addresses].map((text) => canonicalAddress(text)).filter((text) => text !== null);
}

export function isFullName(name: string): boolean {
  return name.includes('.');
}

export function shortName(name: string): string {
  return name.split('.', 1)[0] ?? name;
}

/** Whether two hosts that both have names are one. Different names on one address stay apart. */
export function isSameNamedHost(a: Named, b: Named): boolean {
  const [namesA, namesB] = [namesOf(a).map(normalName), namesOf(b).map(normalName)];
  const [fullA, fullB] = [namesA.filter(isFullName), namesB.filter(isFullName)];
  // Two domains can each have a web01, so where both have full names only those count.
  if (fullA.length > 0 && fullB.length > 0) return overlap(fullA, fullB);
  if (overlap(namesA, namesB)) return true;
  return overlap(namesA.map(shortName), namesB.map(shortName)) && overlap(addressesOf(a), addressesOf(b));
}

function overlap(a: readonly string[], b: readonly string[]): boolean {
  const inB = new Set(b);
  return a.some((item) => inB.has(item));
}
