import { type ProxySettings, redirectOf, type RequestOptions, sendWithinServer } from '@trisage/http-client';
import { messageOf } from '@trisage/server/platform';
import { parseJson } from '@trisage/text-streams';

/** A local-app that a command talks to. */
export interface RemoteServer {
  baseUrl: string;
  token?: string;
  proxies: ProxySettings;
}

/** An answer of the server's own that is not a success. */
export class ServerRefusal extends Error {
  constructor(
    origin: string,
    readonly status: number,
    readonly reason: string,
  ) {
    super(`The server at ${origin} answered ${status}: ${reason}`);
  }
}

/** `expectedList` tells the answer from that of some other program at the address. */
export async function postTo<Answer>(
  { baseUrl, token, proxies }: RemoteServer,
  path: string,
  request: Pick<RequestOptions, 'headers' | 'body' | 'signal' | 'idleTimeoutMs'>,
  expectedList: keyof Answer & string,
): Promise<Answer> {
  const url = new URL(path, baseUrl.replace(/\/*$/, '/'));
  const response = await sendWithinServer(url, {
    ...request,
    proxies,
    method: 'POST',
    headers: { ...request.headers, ...(token && { authorization: `Bearer ${token}` }) },
  }).catch((error: Error) => {
    throw new Error(`The server at ${url.origin} could not be reached: ${messageOf(error)}`);
  });
  const answer = Object(await response.text().then(parseJson, () => null)) as Record<string, unknown>;
  if (response.status < 300 && Array.isArray(answer[expectedList])) return answer as Answer;
  const location = redirectOf(response);
  if (location)
    throw new Error(
      `The server at ${url.origin} redirects to ${location.split('?', 1)[0]}. Give --server the address that it has moved to.`,
    );
  if (response.status !== 404 && typeof answer['error'] === 'string')
    throw new ServerRefusal(url.origin, response.status, answer['error']);
  throw new Error(
    `The server at ${url.origin} does not answer as a Trisage local-app (status ${response.status}).`,
  );
}
