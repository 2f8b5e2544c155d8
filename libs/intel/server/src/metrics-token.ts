import { bearerOf } from '@trisage/server/http';
import { Refusal } from '@trisage/server/platform';
import type { FastifyRequest } from 'fastify';
import { createHash, timingSafeEqual } from 'node:crypto';

const digestOf = (token: string): Buffer => createHash('sha256').update(token).digest();

/** It goes by the route that was matched, since a path can be spelt in many ways. */
export function requireMetricsToken(token: string): (request: FastifyRequest) => void {
  const expected = digestOf(token);
  return ({ routeOptions, headers }) => {
    if (
      routeOptions.url === '/metrics' &&
      !timingSafeEqual(digestOf(bearerOf(headers.authorization)), expected)
    )
      throw new Refusal('unauthenticated', 'Send TRISAGE_METRICS_TOKEN as a bearer token.');
  };
}
