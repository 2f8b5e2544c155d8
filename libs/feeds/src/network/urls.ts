import { FeedError } from '../feed-error';

export function isWebUrl(url: URL): boolean {
  return url.protocol === 'https:' || url.protocol === 'http:';
}

export function parseWebUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url && isWebUrl(url)) return url;
  // The text may hold a password, and cannot be taken apart reliably.
  const shown = text.replace(/^.*@/s, '').replace(/[?#].*$/s, '');
  throw new FeedError(shown || 'A feed URL', 'this is not an http or https URL');
}

/** The URL without the parts that can hold a credential: user, password and query. */
export function displayUrl(url: URL): string {
  return url.origin + url.pathname;
}

/** A URL inside a folder. The folder's query is kept, since a mirror may want a token there. */
export function urlWithin(folderUrl: string, path: string): URL {
  const url = parseWebUrl(folderUrl);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${path}`;
  return url;
}

export function fileNameOf(url: URL): string {
  return url.pathname.split('/').findLast(Boolean) ?? url.hostname;
}
