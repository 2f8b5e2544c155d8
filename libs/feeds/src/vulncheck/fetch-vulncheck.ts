import { createHash } from 'node:crypto';
import { asObject, asObjects, asText, parseJson } from '@trisage/text-streams';
import { FeedError } from '../feed-error';
import { fileOfBytes } from '../files/feed-files';
import { fetchBytes } from '../network/fetch-bytes';
import type { NetworkOptions } from '../network/network-options';
import { displayUrl, parseWebUrl } from '../network/urls';
import type { FeedFile } from '../types';

const REFUSED_TOKEN = [401, 402, 403];

/** Asks VulnCheck's API where its latest backup is, then fetches that without the token and checks its digest. */
export async function fetchVulnCheck(url: string, token: string, options: NetworkOptions): Promise<FeedFile> {
  const { link, sha256 } = await latestBackup(parseWebUrl(url), token, options);
  const zip = await fetchBytes(link, options);
  if (createHash('sha256').update(zip).digest('hex') !== sha256.toLowerCase())
    throw new FeedError(displayUrl(link), 'its sha256 is not the one that VulnCheck gave for it');
  return fileOfBytes(displayUrl(link), zip);
}

async function latestBackup(
  api: URL,
  token: string,
  options: NetworkOptions,
): Promise<{ link: URL; sha256: string }> {
  const reply = await fetchBytes(api, options, { authorization: `Bearer ${token}` }).catch(
    (error: unknown) => {
      if (!(error instanceof FeedError) || !REFUSED_TOKEN.includes(error.status ?? 0)) throw error;
      throw new FeedError(error.source, `${error.reason}. Check VULNCHECK_API_TOKEN`, {
        status: error.status,
      });
    },
  );
  const [backup] = asObjects(asObject(parseJson(reply.toString()))?.['data']);
  const [url, sha256] = [asText(backup?.['url']), asText(backup?.['sha256'])];
  if (!url || !sha256)
    throw new FeedError(displayUrl(api), 'the reply names no backup with a url and a sha256');
  const link = parseWebUrl(url);
  if (api.protocol === 'https:' && link.protocol === 'http:')
    throw new FeedError(displayUrl(api), `it points to ${displayUrl(link)}, which is not encrypted`);
  return { link, sha256 };
}
