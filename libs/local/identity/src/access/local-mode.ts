import { Refusal } from '@trisage/server/platform';
import type { IncomingHttpHeaders } from 'node:http';
import { isIPv4 } from 'node:net';

export function isLoopback(host: string): boolean {
  return (
    ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith('127.'))
  );
}

/**
 * Local mode has no sign-in, so any web page could drive it through the user's browser: directly,
 * which the Origin shows, or by pointing its own name at this machine, which the Host shows.
 */
export function requireLocalOrigin({ headers }: { headers: IncomingHttpHeaders }): void {
  const { host = 'localhost', origin } = headers;
  const own = URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : null;
  if (!own || !isLoopback(own.hostname)) {
    throw new Refusal('forbidden', 'In local mode this server answers only to localhost and 127.0.0.1.');
  }
  if (origin === undefined) return;
  const caller = URL.canParse(origin) ? new URL(origin) : null;
  if (!caller || !isLoopback(caller.hostname) || caller.port !== own.port) {
    throw new Refusal('forbidden', 'In local mode this server does not answer to pages of other sites.');
  }
}

/** A server that began in production mode may be listening to the network when it is switched to local mode. */
export function requireLoopbackPeer(address = ''): void {
  if (!isLoopback(address.replace(/^::ffff:/, '')))
    throw new Refusal('forbidden', 'In local mode this server answers only on the machine that it runs on.');
}
