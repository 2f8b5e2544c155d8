import { text as readAll } from 'node:stream/consumers';
import { compareText } from '@trisage/collections';
import { asNumber, asObject, InputError, parseJson } from '@trisage/text-streams';
import { withFileName } from '../feed-error';
import { fileOfBytes } from '../files/feed-files';
import { textOf } from '../files/feed-text';
import { fetchBytes } from '../network/fetch-bytes';
import type { NetworkOptions } from '../network/network-options';
import { displayUrl, urlWithin } from '../network/urls';

export const MAX_EVENTS = 200;
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** The files of a MISP feed's most recently changed events. Only uuids count, so no name leads out of the folder. */
export async function eventFilesOf(folderUrl: string, options: NetworkOptions): Promise<string[]> {
  const url = urlWithin(folderUrl, 'manifest.json');
  const file = fileOfBytes(displayUrl(url), await fetchBytes(url, options));
  return withFileName(file.name, async () => {
    const manifest = asObject(parseJson(await readAll(textOf(file))));
    if (!manifest) throw new InputError('the manifest is cut off or not a JSON object');
    const uuids = Object.keys(manifest).filter((key) => UUID.test(key));
    if (uuids.length === 0 && Object.keys(manifest).length > 0)
      throw new InputError('the manifest lists no event by uuid');
    const changedAt = (uuid: string): number => asNumber(asObject(manifest[uuid])?.['timestamp']) ?? 0;
    return uuids
      .sort((a, b) => changedAt(b) - changedAt(a) || compareText(a, b))
      .slice(0, MAX_EVENTS)
      .map((uuid) => `${uuid}.json`);
  });
}
