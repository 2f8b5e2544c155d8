import { isIP, isIPv4 } from 'node:net';

/** The addresses of a list such as `192.0.2.1, 192.0.2.5-192.0.2.9`. Null when they number over `limit`. */
export function addressesIn(list: string, limit: number): string[] | null {
  const addresses: string[] = [];
  for (const entry of list.split(/[,;]/)) {
    const [first = '', last = ''] = entry.split('-').map((text) => text.trim());
    if (isIPv4(first) && isIPv4(last)) {
      const [start, end] = [toNumber(first), toNumber(last)];
      if (addresses.length + end - start >= limit) return null;
      for (let number = start; number <= end; number++) addresses.push(toAddress(number));
    } else if (isIP(first) || /^[\w-]+(?:\.[\w-]+)+$/.test(entry.trim())) {
      addresses.push(entry.trim());
    }
  }
  return addresses.length > limit ? null : addresses;
}

function toNumber(address: string): number {
  return address.split('.').reduce((number, part) => number * 256 + Number(part), 0);
}

function toAddress(number: number): string {
  return [24, 16, 8, 0].map((shift) => (number >>> shift) & 255).join('.');
}
