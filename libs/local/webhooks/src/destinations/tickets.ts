import type { WebhookSecrets } from '../webhook';
import { type Destination, linesWithin, shortened } from './destination';

export function isJiraRestUrl(url: string): boolean {
  return new URL(url).pathname.includes('/rest/api/');
}

function authorizationOf({ username, token }: WebhookSecrets): Record<string, string> {
  if (!token) return {};
  return {
    authorization: username
      ? `Basic ${Buffer.from(`${username}:${token}`).toString('base64')}`
      : `Bearer ${token}`,
  };
}

/** Version 3 of the API takes a document. Earlier ones take wiki text, in which only a block like this is inert. */
export function jiraDescription(lines: string[], url: string, link: string | null = null): object | string {
  if (/\/rest\/api\/(2|latest)\//.test(url))
    return `{noformat}\n${lines.join('\n').replace(/\{(?=noformat)/gi, '(')}\n{noformat}${link ? `\n[Open in Trisage|${link}]` : ''}`;
  const texts = [
    ...lines.filter(Boolean).map((text) => ({ text })),
    ...(link ? [{ text: 'Open in Trisage', marks: [{ type: 'link', attrs: { href: link } }] }] : []),
  ];
  const content = texts.map((text) => ({ type: 'paragraph', content: [{ type: 'text', ...text }] }));
  return { type: 'doc', version: 1, content };
}

/** Counted in UTF-16 units by Jira, of which a character can take two. */
export function jiraSummary(title: string): string {
  return shortened(title, /[\u{10000}-\u{10ffff}]/u.test(title) ? 127 : 254);
}

/** Neither field starts with a scanner's words: ServiceNow runs a value that starts with "javascript:". */
export function serviceNowTexts(title: string, lines: string[]): object {
  return {
    short_description: shortened(`Trisage: ${title}`, 160),
    description: ['From Trisage:', ...linesWithin(lines, { lines: 100, characters: 3_900 })].join('\n'),
  };
}

export const jira: Destination = {
  kind: 'tickets',
  gapMs: 250,
  body({ event, title, lines, data }, { project, issueType, secrets }, now) {
    const url = secrets?.url ?? 'https://unknown';
    const shown = linesWithin(lines, { lines: 100, characters: 20_000 });
    const summary = jiraSummary(title);
    if (!project)
      return { event, timestamp: now.toISOString(), summary, description: shown.join('\n'), data };
    const description = jiraDescription(shown, url);
    return {
      fields: { project: { key: project }, issuetype: { name: issueType ?? 'Task' }, summary, description },
    };
  },
  request(secrets) {
    const isAutomation = secrets.token && !secrets.username && !isJiraRestUrl(secrets.url);
    return {
      headers: isAutomation
        ? { 'x-automation-webhook-token': secrets.token ?? '' }
        : authorizationOf(secrets),
    };
  },
};

export const servicenow: Destination = {
  kind: 'tickets',
  gapMs: 250,
  body: ({ title, lines, urgent }) => ({ ...serviceNowTexts(title, lines), urgency: urgent ? '1' : '2' }),
  request: (secrets) => ({ headers: { ...authorizationOf(secrets), accept: 'application/json' } }),
};

export const github: Destination = {
  kind: 'tickets',
  // GitHub takes 80 new issues a minute.
  gapMs: 1_000,
  body: ({ title }) => ({ title }),
  request: (secrets) => ({
    headers: {
      ...authorizationOf(secrets),
      accept: 'application/vnd.github+json',
      'x-github-api-version': '2022-11-28',
    },
  }),
};

/** The key or number of the ticket that an answer tells of. The answer may be cut off. */
export function ticketReferenceIn(answer: string): string | null {
  return /"(?:key|number)"\s*:\s*"([\w-]{1,40})"/.exec(answer)?.[1] ?? null;
}
