import type { StoredWebhook } from '../entities';
import type { Notice, WebhookSecrets } from '../webhook';

/** What one kind of receiver wants. */
export interface Destination {
  kind: 'chat' | 'tickets' | 'machine';
  /** The least time between two sends. */
  gapMs: number;
  body(notice: Notice, webhook: StoredWebhook, now: Date): object;
  /** Made anew for each attempt. */
  request?(
    secrets: WebhookSecrets,
    delivery: { id: string; body: string },
    now: Date,
  ): { url?: string; headers?: Record<string, string> };
  /** Statuses after which the URL must not be used again. */
  goneAfter?: readonly number[];
}

/** On one line, so that a scanner's text cannot pose as another entry. */
export function shortened(text: string, most: number): string {
  const characters = [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  return characters.length <= most ? characters.join('') : `${characters.slice(0, most - 1).join('')}…`;
}

const LONGEST_LINE = 300;
const ROOM_FOR_REST = 50;

/** The first lines that fit once escaped, then a line that counts the rest. */
export function linesWithin(
  lines: readonly string[],
  limits: { lines: number; characters: number },
  escape = (line: string): string => line,
): string[] {
  const kept: string[] = [];
  let room = limits.characters - ROOM_FOR_REST;
  for (const line of lines.slice(0, limits.lines)) {
    const escaped = escape(shortened(line, LONGEST_LINE));
    room -= escaped.length + 1;
    if (room < 0) break;
    kept.push(escaped);
  }
  return kept.length < lines.length ? [...kept, `…and ${lines.length - kept.length} more in Trisage.`] : kept;
}
