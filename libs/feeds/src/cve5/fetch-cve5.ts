import { parseCveId, type SourceRecord } from '@trisage/cve-model';
import { asObject, asObjects, asText, parseJson } from '@trisage/text-streams';
import { FeedError } from '../feed-error';
import { fileOfBytes } from '../files/feed-files';
import { fetchBytes } from '../network/fetch-bytes';
import type { NetworkOptions } from '../network/network-options';
import { displayUrl, urlWithin } from '../network/urls';
import { readCve5 } from './read-cve5';

/** One record from a copy of cvelistV5's `cves` folder. Null when it has none with this id. */
export async function fetchCve5Record(
  baseUrl: string,
  id: string,
  options: NetworkOptions,
): Promise<SourceRecord | null> {
  const cveId = parseCveId(id);
  if (!cveId) return null;
  const [, year, number] = cveId.split('-');
  const url = urlWithin(baseUrl, `${year}/${Math.floor(Number(number) / 1000)}xxx/${cveId}.json`);

  const bytes = await fetchBytes(url, options).catch((error: unknown) => {
    if (error instanceof FeedError && error.status === 404) return null;
    throw error;
  });
  if (!bytes) return null;
  // A skipped record needs no report of its own: the reader then fails, and gives the cause.
  for await (const records of readCve5(fileOfBytes(displayUrl(url), bytes), () => {})) {
    const record = records.find((candidate) => candidate.id === cveId);
    if (record) return record;
  }
  throw new FeedError(displayUrl(url), `it holds another record than ${cveId}`);
}

/** The ids that the publisher's latest run added or changed. Its links are not used: they lead past a mirror. */
export async function fetchCve5Delta(baseUrl: string, options: NetworkOptions): Promise<string[]> {
  const url = urlWithin(baseUrl, 'delta.json');
  const delta = asObject(parseJson((await fetchBytes(url, options)).toString())) ?? {};
  if (!Array.isArray(delta['new']) && !Array.isArray(delta['updated'])) {
    throw new FeedError(displayUrl(url), 'this is not JSON with lists of "new" and "updated" records');
  }
  const changes = [...asObjects(delta['new']), ...asObjects(delta['updated'])];
  return [...new Set(changes.flatMap(({ cveId }) => parseCveId(asText(cveId) ?? '') ?? []))];
}
