import createClient from 'openapi-fetch';
import createQueryHooks from 'openapi-react-query';
import type { components, paths } from '../generated/local-app';
import { ApiError, fetchOrThrow, saveResponse } from '../shared/http';
import { queryClient } from '../shared/mount';

export type Schemas = components['schemas'];

const TOKEN_KEY = 'trisage-token';

/** The token lasts as long as the tab. Null forgets it. */
export function keepToken(token: string | null): void {
  if (token === null) sessionStorage.removeItem(TOKEN_KEY);
  else sessionStorage.setItem(TOKEN_KEY, token);
}

/** Not Authorization, which a proxy in front may be using for itself. */
export function tokenHeaders(): Record<string, string> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  return token ? { 'x-access-token': token } : {};
}

async function fetchSignedIn(request: Request): Promise<Response> {
  for (const [name, value] of Object.entries(tokenHeaders())) request.headers.set(name, value);
  try {
    return await fetchOrThrow(request);
  } catch (error) {
    // Asking who is calling again is what brings the sign-in form back.
    if (error instanceof ApiError && error.status === 401 && !request.url.endsWith('/api/me'))
      void queryClient.invalidateQueries({ queryKey: ['get', '/api/me'] }, { cancelRefetch: false });
    throw error;
  }
}

/** Typed calls, such as `client.GET('/api/stats')`. A refusal is thrown as an ApiError. */
export const client = createClient<paths>({ fetch: fetchSignedIn });

/** The same as hooks: `api.useQuery('get', '/api/stats')`, `api.useMutation('post', '/api/triage')`. */
export const api = createQueryHooks(client);

/** For answers that are not JSON. With `json` it is a POST. */
export function send(path: string, json?: object, signal?: AbortSignal): Promise<Response> {
  const post = json && {
    method: 'POST',
    body: JSON.stringify(json),
    headers: { 'content-type': 'application/json' },
  };
  return fetchSignedIn(new Request(path, { ...post, signal }));
}

/** A plain link could not carry the token. */
export async function download(path: string, json?: object, saveAs?: string): Promise<void> {
  await saveResponse(await send(path, json), saveAs);
}

/** Leaves out the empty values. */
export function withQuery(
  path: string,
  query: Record<string, string | number | boolean | null | undefined>,
): string {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== '');
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}
