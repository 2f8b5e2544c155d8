import { BlockList, isIP } from 'node:net';
import { RequestError } from './request-error';

/** As the environment has them. A mistake in one fails only the requests that need it. */
export interface ProxySettings {
  http?: string;
  https?: string;
  noProxy?: string;
}

const LOOPBACK = ['localhost', '127.0.0.0/8', '::1'];

/** The name in lower case wins, as it does for curl. */
export function readProxySettings(env: Readonly<Record<string, string | undefined>>): ProxySettings {
  const read = (name: string): string | undefined => env[name.toLowerCase()]?.trim() || env[name]?.trim();
  return { http: read('HTTP_PROXY'), https: read('HTTPS_PROXY'), noProxy: read('NO_PROXY') };
}

/** Null for a direct connection. Not undici's own choice, which knows neither loopback nor ranges. */
export function proxyFor(url: URL, { http, https, noProxy = '' }: ProxySettings): URL | null {
  const [name, value] = url.protocol === 'https:' ? ['HTTPS_PROXY', https] : ['HTTP_PROXY', http];
  const exceptions = noProxy.toLowerCase().split(/[\s,]+/);
  if (!value || isLoopback(url) || exceptions.some((entry) => covers(entry, url))) return null;
  const address = value.includes('://') ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new RequestError('proxy', `${name} must be a URL that starts with http:// or https://`);
}

export function isLoopback(url: URL): boolean {
  return LOOPBACK.some((entry) => covers(entry, url));
}

/** An entry is `*`, a range, or an address or a domain with an optional port. */
function covers(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const [, place = entry, port] = (isIP(entry) ? null : /^(.+):(\d+)$/.exec(entry)) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const host = bare(url.hostname);
  return isIP(host) ? isInRange(host, bare(place)) : isInDomain(host, bare(place).replace(/^\*?\./, ''));
}

function isInDomain(host: string, domain: string): boolean {
  return host === domain || host.endsWith(`.${domain}`);
}

function isInRange(address: string, range: string): boolean {
  const [, base = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  const allBits = isIP(base) === 4 ? 32 : 128;
  if (!isIP(base) || Number(bits) > allBits) return false;
  const list = new BlockList();
  list.addSubnet(base, Number(bits ?? allBits), familyOf(base));
  return list.check(address, familyOf(address));
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 4 ? 'ipv4' : 'ipv6';
}

/** Without an IPv6 address's brackets or a name's final dot. */
function bare(host: string): string {
  return host.replace(/^\[|\]$|\.$/g, '');
}
