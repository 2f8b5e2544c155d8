import { Refusal } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];

/** Browsers say where an unsafe request comes from, and a page cannot forge that. Other clients say nothing. */
export function requireSameOrigin({ method, headers }: FastifyRequest, base: string): void {
  if (SAFE_METHODS.includes(method)) return;
  const { origin, host, 'sec-fetch-site': site } = headers;
  const isOurs = site
    ? site === 'same-origin' || site === 'none'
    : origin === undefined ||
      origin === new URL(base).origin ||
      (URL.canParse(origin) && new URL(origin).host === host);
  if (!isOurs) throw new Refusal('forbidden', 'A request from another site cannot act on an account.');
}
