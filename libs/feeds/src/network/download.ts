import { mkdir, open } from 'node:fs/promises';
import { codeOf, explain, FeedError } from '../feed-error';
import { fileAt } from '../files/feed-files';
import type { FeedFile } from '../types';
import { get, type HttpResponse } from './http';
import type { NetworkOptions } from './network-options';
import { continuesFrom, PartialDownload } from './partial-download';
import { httpErrorOf } from './http-error';
import { withRetries } from './retry';
import { displayUrl, fileNameOf, parseWebUrl } from './urls';

export interface DownloadOptions extends NetworkOptions {
  /** Not sent on where a redirect leads to another host. */
  secretHeaders?: Record<string, string>;
  onProgress?(bytes: number, total: number | null): void;
}

export type DownloadedFile = FeedFile & { path: string };

const UNENCODED = { 'accept-encoding': 'identity' };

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
    const name = fileNameOf(await withRetries(options, () => fetchInto(partial, target, options)));
    const path = await partial.finish(name);
    return { ...fileAt(path), name, path };
  } catch (error) {
    if (options.signal?.aborted || !codeOf(error)) throw error;
    const reason = `it could not be saved in ${directory}: ${explain(error)}`;
    throw new FeedError(displayUrl(target), reason, { cause: error });
  }
}

/** Returns the URL that served the file. */
async function fetchInto(partial: PartialDownload, url: URL, options: DownloadOptions): Promise<URL> {
  const point = await partial.resumePoint();
  const range = point && { range: `bytes=${point.bytes}-`, 'if-range': point.validator };
  const response = await get(
    { url, headers: { ...UNENCODED, ...range }, secretHeaders: options.secretHeaders },
    options,
  );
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
    return response.url;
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
