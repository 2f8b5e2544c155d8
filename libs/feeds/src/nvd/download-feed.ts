import type { Transform } from 'node:stream';
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { asInstant } from '@trisage/text-streams';
import { codeOf, FeedError, toFeedError } from '../feed-error';
import { download, type DownloadedFile, type DownloadOptions } from '../network/download';
import { fetchBytes } from '../network/fetch-bytes';
import { displayUrl, urlWithin } from '../network/urls';

/** Its file also holds the CVEs of all earlier years. */
const FIRST_YEAR = 2002;
const DOWNLOADS_PER_FEED = 2;

interface FeedMeta {
  modifiedAt: string;
  /** Of the uncompressed JSON. */
  sha256: string;
}

export function nvdYears(now: Date): number[] {
  return Array.from({ length: now.getUTCFullYear() - FIRST_YEAR + 1 }, (_, index) => FIRST_YEAR + index);
}

/** Downloads the feed of a year, or `modified` or `recent`, and checks it against its `.meta` file. */
export async function downloadNvdFeed(
  baseUrl: string,
  name: string,
  directory: string,
  options: DownloadOptions,
): Promise<DownloadedFile & { modifiedAt: string }> {
  const metaUrl = urlWithin(baseUrl, `nvdcve-2.0-${name}.meta`);
  const feedUrl = urlWithin(baseUrl, `nvdcve-2.0-${name}.json.gz`);
  let meta = await fetchMeta(metaUrl, options);
  for (let downloads = 0; downloads < DOWNLOADS_PER_FEED; downloads++) {
    const file = await download(feedUrl.href, directory, options);
    let isValid = false;
    try {
      const sha256 = await sha256OfContent(file.path);
      // NVD may have published anew between the two requests.
      if (sha256 !== meta.sha256) meta = await fetchMeta(metaUrl, options);
      isValid = sha256 === meta.sha256;
      if (isValid) return { ...file, modifiedAt: meta.modifiedAt };
    } finally {
      if (!isValid) await rm(file.path, { force: true });
    }
  }
  throw new FeedError(displayUrl(feedUrl), 'its content does not match the SHA-256 in its .meta file');
}

async function fetchMeta(url: URL, options: DownloadOptions): Promise<FeedMeta> {
  const text = (await fetchBytes(url, options)).toString();
  const modifiedAt = asInstant(/lastModifiedDate:(.*)/.exec(text)?.[1]);
  const sha256 = /^sha256:\s*([0-9a-f]{64})\s*$/im.exec(text)?.[1]?.toLowerCase();
  if (modifiedAt && sha256) return { modifiedAt, sha256 };
  throw new FeedError(displayUrl(url), 'this is not a .meta file: it lacks "lastModifiedDate" or "sha256"');
}

async function sha256OfContent(path: string): Promise<string> {
  const hex = async (...steps: Transform[]): Promise<string> => {
    const hash = createHash('sha256');
    await pipeline([createReadStream(path), ...steps, hash]);
    return hash.digest('hex');
  };
  return hex(createGunzip({ chunkSize: 256 * 1024 })).catch((error: unknown) => {
    if (!codeOf(error)?.startsWith('Z_')) throw toFeedError(path, error);
    // A server that labels the file `Content-Encoding: gzip` has had it unzipped already.
    return hex();
  });
}
