import type { Call } from '../service-client';
import type { Connection } from './service';

const LONGEST_POLL_SECONDS = 30;

/** Nessus and Tenable's platform take the same keys. */
export function withApiKeys({ credentials: { accessKey, secretKey } }: Connection, json?: object): Call {
  const headers = { 'x-apikeys': `accessKey=${accessKey}; secretKey=${secretKey}` };
  return json
    ? { headers: { ...headers, 'content-type': 'application/json' }, body: JSON.stringify(json) }
    : { headers };
}

/** Asks for an export's status, less and less often, until it is no longer pending. */
export async function awaitExport(
  connection: Connection,
  path: string,
  isPending: (answer: unknown) => boolean,
): Promise<unknown> {
  const { client } = connection;
  for (let seconds = 1; ; seconds = Math.min(seconds * 2, LONGEST_POLL_SECONDS)) {
    const answer = await client.json(client.url(path), withApiKeys(connection));
    if (!isPending(answer)) return answer;
    await client.wait(seconds);
  }
}
