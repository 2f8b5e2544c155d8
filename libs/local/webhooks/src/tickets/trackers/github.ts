import { DAY_MS } from '@trisage/rate-limiting';
import { linesWithin, shortened } from '../../destinations/destination';
import {
  labelsIn,
  type RemoteTicket,
  type TicketContent,
  type Tracker,
  type TrackerCall,
  TrackerError,
  type TrackerSettings,
  unexpectedAnswer,
  withFields,
  without,
} from './tracker';

const PAGE_SIZE = 100;
const MOST_PAGES = 50;

interface Issue {
  number?: number;
  state?: string;
  body?: string | null;
  html_url?: string;
  pull_request?: object;
}

export class GitHubIssues implements Tracker {
  constructor(
    private readonly settings: TrackerSettings,
    private readonly call: TrackerCall,
  ) {}

  async create(content: TicketContent, marker: string): Promise<RemoteTicket> {
    const { url, fields } = this.settings;
    const issue = {
      ...withFields(fieldsOf(content, marker), fields),
      labels: [...labelsIn(fields), 'trisage'],
    };
    return this.remoteOf(await this.call<Issue>('POST', url, issue));
  }

  /** By the list, since GitHub's search lags. It reaches a day further back, in case the clocks differ. */
  async find(marker: string, since: string): Promise<RemoteTicket | null> {
    const from = new Date(Date.parse(since) - DAY_MS).toISOString().replace(/\.\d+/, '');
    const list = `${this.settings.url}?state=all&since=${from}&sort=created&direction=desc&per_page=${PAGE_SIZE}`;
    for (let page = 1; page <= MOST_PAGES; page++) {
      const issues = await this.call<Issue[]>('GET', `${list}&page=${page}`);
      if (!Array.isArray(issues)) throw unexpectedAnswer('list of issues');
      const found = issues.find((issue) => !issue?.pull_request && issue?.body?.includes(marker));
      if (found) return this.remoteOf(found);
      if (issues.length < PAGE_SIZE) return null;
    }
    throw new TrackerError('The repository has too many recent issues to tell whether this one was made.', {
      isRefusal: true,
    });
  }

  async read(id: string): Promise<RemoteTicket> {
    return this.remoteOf(await this.call<Issue>('GET', `${this.settings.url}/${id}`));
  }

  update(id: string, content: TicketContent, marker: string): Promise<void> {
    return this.patch(id, without(fieldsOf(content, marker), Object.keys(this.settings.fields ?? {})));
  }

  close(id: string, { resolution }: TicketContent): Promise<void> {
    const own = { state: 'closed', state_reason: resolution === 'fixed' ? 'completed' : 'not_planned' };
    return this.patch(id, withFields(own, this.settings.closeFields));
  }

  reopen(id: string): Promise<void> {
    return this.patch(id, { state: 'open', state_reason: 'reopened' });
  }

  private async patch(id: string, fields: object): Promise<void> {
    this.remoteOf(await this.call<Issue>('PATCH', `${this.settings.url}/${id}`, fields));
  }

  private remoteOf({ number, state, body, html_url: url }: Issue): RemoteTicket {
    if (!Number.isInteger(number)) throw unexpectedAnswer("issue's number");
    const repository = this.settings.url.split('/').slice(-3, -1).join('/');
    return {
      id: String(number),
      key: `${repository}#${number}`,
      url: url ?? null,
      isClosed: state === 'closed',
      text: body ?? '',
    };
  }
}

/** In a code block, a scanner's text mentions nobody and links nowhere. */
function fieldsOf({ title, lines, link }: TicketContent, marker: string): object {
  const shown = linesWithin(lines, { lines: 100, characters: 20_000 }, (line) => line.replaceAll('`', "'"));
  const body = [
    '```text',
    ...shown,
    '```',
    ...(link ? [`[Open in Trisage](${link})`] : []),
    `<!-- ${marker} -->`,
  ];
  return { title: shortened(title, 250), body: body.join('\n') };
}
