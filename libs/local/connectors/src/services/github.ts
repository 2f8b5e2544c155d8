import { PullError, unexpectedAnswer } from '../connector';
import { type Throttle, USUAL_WAIT_SECONDS, usualThrottle } from '../service-client';
import type { Connection, Service } from './service';

const ALERTS_PER_PAGE = 100;

const throttleOf: Throttle = (refused, now) => {
  const { status, headers, text } = refused;
  if (status !== 403 && status !== 429) return null;
  if (headers['retry-after']) return usualThrottle({ ...refused, status: 429 }, now);
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] === '0' && reset) return reset - now.getTime() / 1000;
  return status === 429 || /rate limit/i.test(text) ? USUAL_WAIT_SECONDS : null;
};

/**
 * Takes every alert each time. Several alerts can be one finding, such as a package in two manifests,
 * and a list of only the changed ones could close it while another is open.
 */
export const github: Service = {
  format: 'github',
  credentials: ['token'],
  options: { alerts: 'all' },
  urlForm: {
    path: /\/(?:orgs\/[^/]+|repos\/[^/]+\/[^/]+)$/,
    example: 'https://api.github.com/orgs/ORGANISATION or https://api.github.com/repos/OWNER/REPOSITORY',
  },
  isUndated: true,
  throttleOf,

  async test(connection) {
    for (const kind of kindsOf(connection)) await readPage(connection, kind, firstPage(connection, kind, 1));
  },

  async pull(pull) {
    const report = await pull.newReport();
    for (const kind of kindsOf(pull)) {
      for (let url: URL | null = firstPage(pull, kind, ALERTS_PER_PAGE); url;) {
        const page: Page = await readPage(pull, kind, url);
        if (page.alerts.length > 0) await report.write(`${JSON.stringify(page.alerts)}\n`);
        url = pull.client.nextPage(page.link, url);
      }
    }
    return {};
  },
};

interface Page {
  alerts: unknown[];
  link: string | undefined;
}

function kindsOf({ connector: { alerts } }: Connection): string[] {
  return alerts && alerts !== 'all' ? [alerts] : ['dependabot', 'code-scanning'];
}

/** Oldest first, so that an alert which changes during the pull keeps its place. */
function firstPage({ client }: Connection, kind: string, size: number): URL {
  return client.url(`/${kind}/alerts`, { per_page: String(size), sort: 'created', direction: 'asc' });
}

async function readPage({ client, credentials }: Connection, kind: string, url: URL): Promise<Page> {
  const headers = { authorization: `Bearer ${credentials.token}`, accept: 'application/vnd.github+json' };
  const response = await client.send(url, { headers }).catch((error: unknown) => {
    if (!(error instanceof PullError) || (error.status !== 403 && error.status !== 404)) throw error;
    throw new PullError(
      `The ${kind} alerts could not be read. If you do not use them, leave them out. ${error.message}`,
    );
  });
  const alerts = await client.jsonOf(response);
  if (!Array.isArray(alerts)) throw unexpectedAnswer("a page of GitHub's alerts");
  return { alerts, link: /<([^<>]+)>;\s*rel="next"/.exec(String(response.headers['link']))?.[1] };
}
