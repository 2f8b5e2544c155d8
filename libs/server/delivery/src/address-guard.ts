import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import type { AddressRule } from '@trisage/http-client';
import { invalid, type Settings } from '@trisage/server/platform';
import { type AddressKind, kindOfAddress } from './address-kinds';

/** Every address of a host name. */
export type Resolver = (host: string) => Promise<string[]>;

export interface AddressPolicy {
  /** In lower case. They are exempt from the https and public-address rules. */
  allowHosts: readonly string[];
  /** Lets https reach a private network, by name or by address. Loopback still needs `allowHosts`. */
  allowPrivate?: boolean;
}

export type UrlCheck =
  | { verdict: 'allowed'; url: URL; addresses: string[] }
  | { verdict: 'unresolved'; url: URL }
  /** The reason completes "The URL must …", and never quotes it. */
  | { verdict: 'refused'; reason: string };

const THIS_MACHINE = ['localhost', '127.0.0.1', '::1'];
const RESOLVE_TIMEOUT_MS = 5_000;
const PUBLIC_NAME = /^([a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]{1,62}$/;
const INTERNAL_NAME = /\.(localhost|localdomain|local|internal|intranet|lan|home|corp|arpa)$/;

const systemResolver: Resolver = async (host) =>
  (await lookup(host, { all: true })).map(({ address }) => address);

/** Decides where a URL that a user gave may lead the server. */
export class AddressGuard implements AddressRule {
  constructor(
    private readonly policy: AddressPolicy,
    private readonly resolver: Resolver = systemResolver,
    private readonly resolveTimeoutMs = RESOLVE_TIMEOUT_MS,
  ) {}

  async check(text: string): Promise<UrlCheck> {
    if (!URL.canParse(text)) return { verdict: 'refused', reason: 'be a whole URL, starting with https://' };
    // Parsing turns decimal, hex, octal and full-width spellings of an address into the usual one.
    const url = new URL(text);
    const host = bare(url.hostname);
    const isAllowListed = this.policy.allowHosts.some((allowed) => bare(allowed) === host);
    const reason = this.faultInForm(url, host, isAllowListed);
    if (reason) return { verdict: 'refused', reason };

    const addresses = isIP(host) ? [host] : await this.resolve(url.hostname);
    if (addresses.length === 0) return { verdict: 'unresolved', url };
    return addresses.every((address) => this.permits(kindOfAddress(address), isAllowListed))
      ? { verdict: 'allowed', url, addresses }
      : { verdict: 'refused', reason: 'not lead to an internal or reserved address' };
  }

  async addressesOf(url: URL): Promise<string[] | null> {
    const result = await this.check(url.href);
    return result.verdict === 'allowed' ? result.addresses : result.verdict === 'unresolved' ? [] : null;
  }

  /** For a URL that is being saved. A name that does not resolve yet is accepted, since every send checks it again. */
  async validate(field: string, text: string): Promise<string> {
    const result = await this.check(text);
    if (result.verdict === 'refused') throw invalid(field, `${field} must ${result.reason}.`);
    return result.url.href;
  }

  private faultInForm(url: URL, host: string, isAllowListed: boolean): string | null {
    if (url.protocol !== 'https:' && !(isAllowListed && url.protocol === 'http:')) return 'use https';
    if (url.username || url.password) return 'not hold a user name or a password';
    if (url.port === '0') return 'have a port from 1 to 65535';
    if (isAllowListed || this.policy.allowPrivate) return null;
    if (isIP(host)) return 'have a host name, not an IP address';
    return PUBLIC_NAME.test(host) && !INTERNAL_NAME.test(host) ? null : 'have a public host name';
  }

  private permits(kind: AddressKind, isAllowListed: boolean): boolean {
    if (kind === 'forbidden') return false;
    return isAllowListed || kind === 'public' || (kind === 'private' && this.policy.allowPrivate === true);
  }

  /** Empty when the name has no address, or its server is too slow. */
  private resolve(host: string): Promise<string[]> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve([]), this.resolveTimeoutMs).unref();
      void this.resolver(host)
        .then(resolve, () => resolve([]))
        .finally(() => clearTimeout(timer));
    });
  }
}

/** local-app's rule: only its admins give URLs, so those may lead to this machine or a private network. */
export function localAddressGuard({ webhookAllowHosts }: Settings): AddressGuard {
  return new AddressGuard({ allowHosts: [...THIS_MACHINE, ...webhookAllowHosts], allowPrivate: true });
}

/** Without an IPv6 address's brackets or a name's final dot. */
function bare(host: string): string {
  return host.replace(/^\[|\]$|\.$/g, '');
}
