import type { Band } from '@trisage/tris-scoring';

/** What a ticket says, before it takes a tracker's form. */
export interface TicketContent {
  title: string;
  lines: string[];
  /** Gives the priority. */
  band: Band;
  dueAt: string | null;
  link: string | null;
  /** Null while a finding is open. `not_fixed`: some were accepted, dismissed or removed. */
  resolution: 'fixed' | 'not_fixed' | null;
}

export interface RemoteTicket {
  /** Unlike the key, it stays the same when the ticket is moved. */
  id: string;
  key: string;
  url: string | null;
  isClosed: boolean;
  /** The parts of it that can hold a marker. */
  text: string;
}

/** One project in one tracker. A marker is a random word by which a ticket is found if its key never arrived. */
export interface Tracker {
  create(content: TicketContent, marker: string): Promise<RemoteTicket>;
  /** Null only if the tracker said that it has none. */
  find(marker: string, since: string): Promise<RemoteTicket | null>;
  read(id: string): Promise<RemoteTicket>;
  update(id: string, content: TicketContent, marker: string): Promise<void>;
  close(id: string, content: TicketContent): Promise<void>;
  reopen(id: string): Promise<void>;
}

export interface TrackerSettings {
  /** Where tickets are created, without a query or a final slash. */
  url: string;
  project: string | null;
  issueType: string | null;
  fields: object | null;
  closeFields: object | null;
}

/** Gives the JSON of a 2xx answer, which may lack any part, or throws a `TrackerError`. */
export type TrackerCall = <Answer>(
  method: 'GET' | 'POST' | 'PUT' | 'PATCH',
  url: string,
  body?: object,
) => Promise<Partial<Answer>>;

export class TrackerError extends Error {
  constructor(
    message: string,
    readonly details: {
      status?: number | null;
      answer?: string;
      /** The request certainly changed nothing. */
      hadNoEffect?: boolean;
      /** Trying again will not help until someone changes a setting. */
      isRefusal?: boolean;
      retryAfterMs?: number;
      /** For admins, since it can name the proxy. */
      reason?: string;
    } = {},
  ) {
    super(message);
  }
}

export function unexpectedAnswer(lacking: string): TrackerError {
  return new TrackerError(
    `The answer has no ${lacking}. It may be a sign-in page, so check the URL and the credentials.`,
  );
}

/** The admin's fields replace Trisage's own, and null leaves one out. */
export function withFields(own: object, fields: object | null): Record<string, unknown> {
  return Object.fromEntries(Object.entries({ ...own, ...fields }).filter(([, value]) => value !== null));
}

/** An update leaves alone whatever the admin's fields decide. */
export function without(own: object, names: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(own).filter(([name]) => !names.includes(name)));
}

export function labelsIn(fields: object | null): unknown[] {
  return fields && 'labels' in fields ? [fields.labels ?? []].flat() : [];
}
