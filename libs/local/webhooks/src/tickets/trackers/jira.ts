import type { Band } from '@trisage/tris-scoring';
import { linesWithin } from '../../destinations/destination';
import { jiraDescription, jiraSummary } from '../../destinations/tickets';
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

const PRIORITIES: Readonly<Record<Band, string>> = {
  ACT: 'Highest',
  ATTEND: 'High',
  TRACK: 'Medium',
  MONITOR: 'Low',
};
/** A project's screens may lack these, and Jira then refuses the whole request. */
const OPTIONAL_FIELDS = ['priority', 'duedate', 'labels'];
const READ_FIELDS = ['status', 'labels', 'description'];
const NOT_DONE = /won.?t|reject|cancel|declin|duplicate|cannot|invalid/i;

interface Status {
  name?: string;
  statusCategory?: { key?: string };
}

interface Issue {
  id?: string;
  key?: string;
  fields?: { status?: Status };
}

interface Transition {
  id: string;
  name?: string;
  to?: Status;
  fields?: { resolution?: { allowedValues?: { id: string; name?: string }[] } };
}

/** Jira Cloud and Jira Data Center, which differ in their descriptions and their searches. */
export class Jira implements Tracker {
  private readonly api: string;

  constructor(
    private readonly settings: TrackerSettings,
    private readonly call: TrackerCall,
  ) {
    this.api = settings.url.replace(/\/issue$/, '');
  }

  async create(content: TicketContent, marker: string): Promise<RemoteTicket> {
    const { url, project, issueType, fields } = this.settings;
    const own = {
      project: { key: project },
      issuetype: { name: issueType ?? 'Task' },
      ...this.fieldsOf(content, marker),
    };
    const labels = [...labelsIn(fields), 'trisage', marker];
    return this.remoteOf(await this.write('POST', url, { ...withFields(own, fields), labels }));
  }

  async find(marker: string): Promise<RemoteTicket | null> {
    const path = (await this.isCloud()) ? 'search/jql' : 'search';
    const { issues } = await this.call<{ issues: Issue[] }>('POST', `${this.api}/${path}`, {
      jql: `labels = "${marker}" OR description ~ "${marker}" ORDER BY created ASC`,
      fields: READ_FIELDS,
      maxResults: 50,
    });
    if (!Array.isArray(issues)) throw unexpectedAnswer('list of issues');
    return issues.map((issue) => this.remoteOf(issue)).find(({ text }) => text.includes(marker)) ?? null;
  }

  async read(id: string): Promise<RemoteTicket> {
    const issue = await this.call<Issue>('GET', `${this.urlOf(id)}?fields=${READ_FIELDS.join(',')}`);
    if (!issue.fields?.status) throw unexpectedAnswer('status');
    return this.remoteOf(issue);
  }

  async update(id: string, content: TicketContent, marker: string): Promise<void> {
    const fixed = Object.keys(this.settings.fields ?? {});
    await this.write('PUT', this.urlOf(id), without(this.fieldsOf(content, marker), fixed));
  }

  async close(id: string, { resolution }: TicketContent): Promise<void> {
    const suits = (name = ''): boolean => NOT_DONE.test(name) === (resolution !== 'fixed');
    const closing = await this.transitions(id, ['done']);
    const chosen = closing.find(({ name, to }) => suits(`${name} ${to?.name}`)) ?? closing[0];
    const allowed = chosen?.fields?.resolution?.allowedValues ?? [];
    const value = allowed.find(({ name }) => suits(name)) ?? allowed[0];
    const own = value ? { resolution: { id: value.id } } : {};
    await this.transition(id, chosen, 'closes', withFields(own, this.settings.closeFields));
  }

  async reopen(id: string): Promise<void> {
    const [chosen] = await this.transitions(id, ['new', 'indeterminate']);
    await this.transition(id, chosen, 'reopens', {});
  }

  private async isCloud(): Promise<boolean> {
    if (this.api.endsWith('/3')) return true;
    const { deploymentType } = await this.call<{ deploymentType: string }>('GET', `${this.api}/serverInfo`);
    return deploymentType === 'Cloud';
  }

  /** In the order of the categories. */
  private async transitions(id: string, categories: readonly string[]): Promise<Transition[]> {
    const url = `${this.urlOf(id)}/transitions?expand=transitions.fields`;
    const { transitions } = await this.call<{ transitions: Transition[] }>('GET', url);
    if (!Array.isArray(transitions)) throw unexpectedAnswer('list of transitions');
    return categories.flatMap((key) => transitions.filter(({ to }) => to?.statusCategory?.key === key));
  }

  private async transition(
    id: string,
    chosen: Transition | undefined,
    verb: string,
    fields: object,
  ): Promise<void> {
    if (!chosen)
      throw new TrackerError(`Jira offers no transition that ${verb} the issue from its status.`, {
        isRefusal: true,
      });
    await this.call('POST', `${this.urlOf(id)}/transitions`, { transition: { id: chosen.id }, fields });
  }

  private async write(method: 'POST' | 'PUT', url: string, fields: object): Promise<Issue> {
    try {
      return await this.call<Issue>(method, url, { fields });
    } catch (error) {
      const { status, answer = '' } = error instanceof TrackerError ? error.details : {};
      const refused = OPTIONAL_FIELDS.filter((name) => name in fields && answer.includes(`"${name}"`));
      if (status !== 400 || refused.length === 0) throw error;
      return this.write(method, url, without(fields, refused));
    }
  }

  private fieldsOf({ title, lines, band, dueAt, link }: TicketContent, marker: string): object {
    const shown = [...linesWithin(lines, { lines: 100, characters: 20_000 }), `Reference: ${marker}`];
    return {
      summary: jiraSummary(title),
      description: jiraDescription(shown, this.settings.url, link),
      priority: { name: PRIORITIES[band] },
      duedate: dueAt?.slice(0, 10) ?? null,
    };
  }

  private urlOf(id: string): string {
    return `${this.settings.url}/${encodeURIComponent(id)}`;
  }

  private remoteOf({ id, key, fields }: Issue): RemoteTicket {
    if (typeof key !== 'string' || !/^[\w-]{1,100}$/.test(key)) throw unexpectedAnswer("issue's key");
    const site = this.api.replace(/\/rest\/api\/\w+$/, '');
    return {
      id: String(id ?? key),
      key,
      // Atlassian's gateway for scoped tokens serves no pages.
      url: site.includes('/ex/jira/') ? null : `${site}/browse/${key}`,
      isClosed: fields?.status?.statusCategory?.key === 'done',
      text: JSON.stringify(fields ?? {}),
    };
  }
}
