import { asText, at } from '@trisage/text-streams';
import { PullError, unexpectedAnswer } from '../connector';
import type { Connection, Service } from './service';

const EXPORT = '/api/machines/SoftwareVulnerabilitiesByMachine';
const TOKEN_SCOPE = 'https://api.securitycenter.microsoft.com/.default';
/** About 10 MB, which is parsed in one piece. */
const ROWS_PER_PAGE = 10_000;

/** Takes the whole snapshot, because the list of changes calls a still vulnerable upgrade fixed. */
export const defender: Service = {
  format: 'defender',
  credentials: ['tenantId', 'clientId', 'clientSecret'],
  options: { loginUrl: 'https://login.microsoftonline.com' },
  isUndated: true,
  isSnapshot: true,

  async test(connection) {
    await readPage(connection, connection.client.url(EXPORT, { pageSize: '1' }), await signIn(connection));
  },

  async pull(pull) {
    const report = await pull.newReport();
    let token = await signIn(pull);
    for (let url: URL | null = pull.client.url(EXPORT, { pageSize: String(ROWS_PER_PAGE) }); url;) {
      const asked: URL = url;
      const { rows, count, link } = await readPage(pull, asked, token).catch(async (error: unknown) => {
        // A token lasts an hour, and a pull can take longer.
        if (!(error instanceof PullError) || error.status !== 401) throw error;
        return readPage(pull, asked, (token = await signIn(pull)));
      });
      if (rows.length > 0) await report.write(`${JSON.stringify({ '@odata.count': count, value: rows })}\n`);
      url = pull.client.nextPage(link, asked);
    }
    return {};
  },
};

async function signIn({ client, connector, credentials }: Connection): Promise<string> {
  const { tenantId = '', clientId = '', clientSecret = '' } = credentials;
  const form = {
    grant_type: 'client_credentials',
    client_id: clientId,
    client_secret: clientSecret,
    scope: TOKEN_SCOPE,
  };
  const answer = await client.json(
    new URL(`${connector.loginUrl}/${encodeURIComponent(tenantId)}/oauth2/v2.0/token`),
    {
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: new URLSearchParams(form).toString(),
    },
  );
  const token = asText(at(answer, 'access_token'));
  if (!token) throw unexpectedAnswer('an access token');
  return token;
}

async function readPage(
  { client }: Connection,
  url: URL,
  token: string,
): Promise<{ rows: unknown[]; count: unknown; link: string | null }> {
  const page = await client.json(url, { headers: { authorization: `Bearer ${token}` } });
  const rows = at(page, 'value');
  if (!Array.isArray(rows)) throw unexpectedAnswer("a page of Defender's export");
  return { rows, count: at(page, '@odata.count'), link: asText(at(page, '@odata.nextLink')) };
}
