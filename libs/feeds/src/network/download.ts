import { mkdir, open } from 'node:fs/promises';
import { codeOf, explain, FeedError } from '../feed-error';
import { fileAt } from '../files/feed-files';
import type { FeedFile } from '../types';
import { ACCEPT_GZIP } from './fetch-bytes';
import { type FileVersion, get, type HttpResponse } from './http';
import type { NetworkOptions } from './network-options';
import { continuesFrom, PartialDownload } from './partial-download';
import { httpErrorOf } from './http-error';
import { withRetries } from './retry';
import { displayUrl, fileNameOf, parseWebUrl } from './urls';

export interface DownloadOptions extends NetworkOptions {
  /** Not sent on where a redirect leads to another host. */
  secretHeaders?: Record<string, string>;
  /** If this is still the latest, the download fails with the status 304. */
  held?: FileVersion;
  onProgress?(bytes: number, total: number | null): void;
}

export type DownloadedFile = FeedFile & { path: string; version: FileVersion | null };

const UNENCODED = { 'accept-encoding': 'identity' };
const COMPRESSED = /\.(gz|zip)$/i;

/**
 * Streams a file into `directory`, carrying on from what an earlier attempt or process left there.
 * The caller deletes the finished file, and does not fetch one URL into one directory twice at once.
 */
export async function download(
  url: string,
  directory: string,
  options: DownloadOptions,
): Promise<DownloadedFile> {
  const target = parseWebUrl(url);
  const partial = new PartialDownload(directory, target);
  try {
    await mkdir(directory, { recursive: true });
    const { url: source, headers } = await withRetries(options, () => fetchInto(partial, target, options));
    const name = fileNameOf(source);
    const path = await partial.finish(name);
    const version = headers.etag ? { etag: headers.etag, servedFrom: displayUrl(source) } : null;
    return { ...fileAt(path), name, path, version };
  } catch (error) {
    if (options.signal?.aborted || !codeOf(error)) throw error;
    const reason = `it could not be saved in ${directory}: ${explain(error)}`;
    throw new FeedError(displayUrl(target), reason, { cause: error });
  }
}

/** Returns the response that served the file. */
async function fetchInto(
  partial: PartialDownload,
  url: URL,
  options: DownloadOptions,
): Promise<HttpResponse> {
  const point = await partial.resumePoint();
  const range = point && { range: `bytes=${point.bytes}-`, 'if-range': point.validator };
  // An encoded body cannot be resumed, so it is asked for only where it saves something.
  const encoding = point || COMPRESSED.test(url.pathname) ? UNENCODED : ACCEPT_GZIP;
  const { secretHeaders, held } = options;
  const response = await get({ url, headers: { ...encoding, ...range }, secretHeaders, held }, options);
  try {
    if (response.status === 200) {
      await partial.startOver(response);
      await append(response, partial.path, 0, options);
    } else if (point && response.status === 206 && continuesFrom(point, response)) {
      await append(response, partial.path, point.bytes, options);
    } else if (point && (response.status === 206 || response.status === 416)) {
      response.discard();
      await partial.discard();
      return await fetchInto(partial, url, options);
    } else {
      throw httpErrorOf(response, options.now());
    }
    return response;
  } finally {
    response.discard();
  }
}

async function append(
  response: HttpResponse,
  path: string,
  offset: number,
  options: DownloadOptions,
): Promise<void> {
  const length = response.encoded ? undefined : response.headers['content-length'];
  const total = length === undefined ? null : offset + Number(length);
  const file = await open(path, 'a');
  try {
    let bytes = offset;
    for await (const chunk of response.body()) {
      await file.appendFile(chunk);
      bytes += chunk.length;
      options.onProgress?.(bytes, total);
    }
  } finally {
    await file.close();
  }
}
