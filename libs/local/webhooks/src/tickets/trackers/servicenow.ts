import type { Band } from '@trisage/tris-scoring';
import { serviceNowTexts } from '../../destinations/tickets';
import {
  type RemoteTicket,
  type TicketContent,
  type Tracker,
  type TrackerCall,
  type TrackerSettings,
  unexpectedAnswer,
  withFields,
  without,
} from './tracker';

const URGENCIES: Readonly<Record<Band, string>> = { ACT: '1', ATTEND: '2', TRACK: '3', MONITOR: '3' };
const [IN_PROGRESS, RESOLVED] = ['2', '6'];
/** Resolved, closed and cancelled. */
const CLOSED_STATES = [RESOLVED, '7', '8'];
const READ =
  'sysparm_display_value=false&sysparm_fields=sys_id,number,state,active,correlation_id,description';

type Row = Partial<
  Record<'sys_id' | 'number' | 'state' | 'active' | 'correlation_id' | 'description', string>
>;

export class ServiceNow implements Tracker {
  constructor(
    private readonly settings: TrackerSettings,
    private readonly call: TrackerCall,
  ) {}

  create(content: TicketContent, marker: string): Promise<RemoteTicket> {
    const { url, fields } = this.settings;
    return this.row(
      'POST',
      url,
      withFields({ ...fieldsOf(content, marker), correlation_id: marker }, fields),
    );
  }

  async find(marker: string): Promise<RemoteTicket | null> {
    const query = encodeURIComponent(`correlation_id=${marker}^ORdescriptionLIKE${marker}`);
    const url = `${this.settings.url}?sysparm_query=${query}&sysparm_limit=50&${READ}`;
    const { result } = await this.call<{ result: Row[] }>('GET', url);
    if (!Array.isArray(result)) throw unexpectedAnswer('list of records');
    const found = result.map((row) => this.remoteOf(row)).find(({ text }) => text.includes(marker));
    // ServiceNow ignores a query that it cannot apply, and other records say nothing about this one.
    if (!found && result.length > 0) throw unexpectedAnswer('record that matches the search');
    return found ?? null;
  }

  read(id: string): Promise<RemoteTicket> {
    return this.row('GET', `${this.urlOf(id)}?${READ}`);
  }

  async update(id: string, content: TicketContent, marker: string): Promise<void> {
    const fixed = Object.keys(this.settings.fields ?? {});
    await this.row('PATCH', this.urlOf(id), without(fieldsOf(content, marker), fixed));
  }

  async close(id: string, { lines }: TicketContent): Promise<void> {
    const own = { state: RESOLVED, close_code: 'Solution provided', close_notes: `Trisage: ${lines[0]}` };
    await this.row('PATCH', this.urlOf(id), withFields(own, this.settings.closeFields));
  }

  async reopen(id: string): Promise<void> {
    await this.row('PATCH', this.urlOf(id), { state: IN_PROGRESS });
  }

  private async row(method: 'GET' | 'POST' | 'PATCH', url: string, body?: object): Promise<RemoteTicket> {
    return this.remoteOf((await this.call<{ result: Row }>(method, url, body)).result ?? {});
  }

  private urlOf(id: string): string {
    return `${this.settings.url}/${encodeURIComponent(id)}`;
  }

  private remoteOf({
    sys_id: id,
    number,
    state,
    active,
    correlation_id: marker,
    description,
  }: Row): RemoteTicket {
    if (typeof id !== 'string' || typeof number !== 'string' || !id || !number)
      throw unexpectedAnswer("record's number");
    const { origin, pathname } = new URL(this.settings.url);
    return {
      id,
      key: number,
      url: `${origin}/${pathname.split('/').at(-1)}.do?sys_id=${encodeURIComponent(id)}`,
      isClosed: CLOSED_STATES.includes(String(state)) || String(active) === 'false',
      text: `${marker} ${description}`,
    };
  }
}

function fieldsOf({ title, lines, band, dueAt, link }: TicketContent, marker: string): object {
  return {
    ...serviceNowTexts(title, [
      `Reference: ${marker}`,
      ...(link ? [`Open in Trisage: ${link}`] : []),
      ...lines,
    ]),
    urgency: URGENCIES[band],
    due_date: dueAt?.slice(0, 19).replace('T', ' ') ?? '',
  };
}
