import { type HttpResponse, type RequestOptions, sendRequest } from './request';

export const MAX_REDIRECTS = 10;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

/** Where an answer redirects to, as it wrote that. */
export function redirectOf({ status, headers }: Pick<HttpResponse, 'status' | 'headers'>): string | null {
  return (REDIRECT_STATUSES.has(status) && headers.location) || null;
}

/** Whether the credentials for one URL may go to the other: its own origin, or its host over https. */
export function isSameServer(from: URL, to: URL): boolean {
  const isUpgrade = from.protocol === 'http:' && to.protocol === 'https:' && from.hostname === to.hostname;
  return isUpgrade || (from.protocol === to.protocol && from.host === to.host);
}

/** Repeats the whole request wherever the same server redirects it. Any other redirect is the answer. */
export async function sendWithinServer(first: URL, options: RequestOptions): Promise<HttpResponse> {
  for (let [url, redirects] = [first, 0]; ; redirects++) {
    const response = await sendRequest(url, options);
    const location = redirectOf(response);
    const target = location && URL.canParse(location, url.href) ? new URL(location, url) : null;
    if (!target || !isSameServer(url, target) || redirects === MAX_REDIRECTS) return response;
    response.discard();
    url = Object.assign(target, { username: first.username, password: first.password });
  }
}
