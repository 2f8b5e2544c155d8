import type { Notice } from '../webhook';
import { type Destination, linesWithin } from './destination';

/** The title and ten entries. */
const LINES = 11;

const linesOf = ({ title, lines }: Notice): string[] => [title, ...lines.map((line) => `• ${line}`)];

export const slack: Destination = {
  kind: 'chat',
  gapMs: 1_000,
  goneAfter: [404, 410],
  body(notice) {
    // This also disarms <!channel> and disguised links.
    const escape = (line: string): string =>
      line.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    const text = linesWithin(linesOf(notice), { lines: LINES, characters: 4_000 }, escape).join('\n');
    return { text, mrkdwn: false, unfurl_links: false };
  },
};

export const teams: Destination = {
  kind: 'chat',
  // Workflows take 25 posts in five minutes.
  gapMs: 12_000,
  body(notice) {
    // A TextBlock would read the text as Markdown; a TextRun does not.
    const body = linesWithin(linesOf(notice), { lines: LINES, characters: 4_000 }).map((text, at) => ({
      type: 'RichTextBlock',
      inlines: [{ type: 'TextRun', text, weight: at === 0 ? 'Bolder' : 'Default' }],
    }));
    const content = { type: 'AdaptiveCard', version: '1.2', body };
    return {
      type: 'message',
      attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content }],
    };
  },
};

const SUPPRESS_EMBEDS = 4;

export const discord: Destination = {
  kind: 'chat',
  gapMs: 1_000,
  goneAfter: [404],
  body(notice) {
    const escape = (line: string): string => line.replace(/[\\*_~`|<>[\]@#]/g, '\\$&');
    const content = linesWithin(linesOf(notice), { lines: LINES, characters: 2_000 }, escape).join('\n');
    return { content, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS };
  },
  request({ url }) {
    // Otherwise Discord answers 204 even for a message that it loses.
    const waiting = new URL(url);
    waiting.searchParams.set('wait', 'true');
    return { url: waiting.href };
  },
};
