import { FeedError } from '../feed-error';
import { get, type HttpResponse } from './http';
import type { NetworkOptions } from './network-options';
import { httpErrorOf } from './http-error';
import { withRetries } from './retry';
import { displayUrl } from './urls';

const LARGEST_BODY_MB = 256;

export const ACCEPT_GZIP = { 'accept-encoding': 'gzip' };

/** Fetches a document that is small enough to hold in memory. */
export function fetchBytes(
  url: URL,
  options: NetworkOptions,
  secretHeaders?: Record<string, string>,
): Promise<Buffer> {
  return withRetries(options, async () => {
    const response = await get({ url, headers: ACCEPT_GZIP, secretHeaders }, options);
    if (response.status !== 200) throw httpErrorOf(response, options.now());
    return wholeBodyOf(response);
  });
}

export async function wholeBodyOf(response: HttpResponse): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response.body()) {
    size += chunk.length;
    if (size > LARGEST_BODY_MB * 2 ** 20) {
      throw new FeedError(displayUrl(response.url), `the reply is larger than ${LARGEST_BODY_MB} MB`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}
