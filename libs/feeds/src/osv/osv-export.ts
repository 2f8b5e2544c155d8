import { asInstant, decodeText, InputError, readLines } from '@trisage/text-streams';
import { FeedError } from '../feed-error';
import { fileOfBytes } from '../files/feed-files';
import { ACCEPT_GZIP, fetchBytes } from '../network/fetch-bytes';
import { get } from '../network/http';
import { httpErrorOf } from '../network/http-error';
import type { NetworkOptions } from '../network/network-options';
import { withRetries } from '../network/retry';
import { displayUrl, urlWithin } from '../network/urls';
import type { FeedFile } from '../types';

const ADVISORY_ID = /^\w[\w:.-]*$/;

/** One ecosystem's folder in OSV's export. */
export class OsvExport {
  constructor(
    private readonly baseUrl: string,
    private readonly folder: string,
    private readonly options: NetworkOptions,
  ) {}

  get archiveUrl(): string {
    return this.urlOf('all.zip').href;
  }

  /** When each record that has changed since then did so, by its id. The list is newest first, so only its start is read. */
  modifiedSince(since: string): Promise<Map<string, string>> {
    const { options } = this;
    const url = this.urlOf('modified_id.csv');
    return withRetries(options, async () => {
      const response = await get({ url, headers: ACCEPT_GZIP }, options);
      if (response.status !== 200) throw httpErrorOf(response, options.now());
      return readModified(response.body(), since)
        .catch((error: unknown) => {
          throw error instanceof InputError ? new FeedError(displayUrl(url), error.message) : error;
        })
        .finally(() => response.discard());
    });
  }

  /** Null if it has been moved or deleted since it was listed. */
  async record(id: string): Promise<FeedFile | null> {
    try {
      return fileOfBytes(
        `${this.folder}/${id}.json`,
        await fetchBytes(this.urlOf(`${id}.json`), this.options),
      );
    } catch (error) {
      if (error instanceof FeedError && error.status === 404) return null;
      throw error;
    }
  }

  private urlOf(name: string): URL {
    return urlWithin(this.baseUrl, `${encodeURIComponent(this.folder)}/${name}`);
  }
}

async function readModified(bytes: AsyncIterable<Uint8Array>, since: string): Promise<Map<string, string>> {
  const modified = new Map<string, string>();
  for await (const lines of readLines(decodeText(bytes))) {
    for (const { text, line } of lines.filter((one) => one.text !== '')) {
      const [written, id = ''] = text.split(',');
      // The times have from none to nine decimals, so they compare only once they are spelt alike.
      const time = asInstant(written);
      if (time === null || !ADVISORY_ID.test(id))
        throw new InputError('it is not a list of times and ids', `line ${line}`);
      if (time < since) return modified;
      if (!modified.has(id)) modified.set(id, time);
    }
  }
  return modified;
}
