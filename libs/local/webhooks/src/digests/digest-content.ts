import type { ChangeType, EstateReader } from '@trisage/local/estate';
import { DAY_MS } from '@trisage/rate-limiting';
import { shortened } from '../destinations/destination';
import { describeFinding } from '../events/describe-finding';
import type { Notice } from '../webhook';

export const WEEK_MS = 7 * DAY_MS;
const MOST_LISTED = 10;

interface Section {
  count: number;
  entries: string[];
}

export interface DigestContent {
  team: string;
  since: string;
  link: string;
  sections: Record<'new' | 'due' | 'overdue' | 'fixed', Section>;
}

/** `estate` must be limited to the team. A finding that came back counts as new. */
export async function readSections(
  estate: EstateReader,
  since: string,
  now: Date,
): Promise<DigestContent['sections']> {
  const changed = async (...types: ChangeType[]): Promise<Section> => {
    const pages = await Promise.all(
      types.map((type) => estate.changes.page({ since, type, limit: MOST_LISTED })),
    );
    const changes = pages.flatMap((page) => page.changes).sort((a, b) => b.score - a.score);
    return {
      count: pages.reduce((sum, { total }) => sum + total, 0),
      entries: changes
        .slice(0, MOST_LISTED)
        .map(
          ({ band, score, asset, title }) =>
            `${band} ${score}, ${shortened(asset, 80)}: ${shortened(title, 100)}`,
        ),
    };
  };
  const listed = async (ids: number[]): Promise<Section> => {
    const views = await estate.findings.viewsOf(await estate.findings.byIds(ids.slice(0, MOST_LISTED)));
    return { count: ids.length, entries: views.map(describeFinding) };
  };
  const overdue = new Set(await estate.findings.rankedIds({ dueBefore: now.toISOString() }));
  const due = await estate.findings.rankedIds({ dueBefore: new Date(now.getTime() + WEEK_MS).toISOString() });
  return {
    new: await changed('new', 'reopened'),
    due: await listed(due.filter((id) => !overdue.has(id))),
    overdue: await listed([...overdue]),
    fixed: await changed('fixed'),
  };
}

/** A chat message has room for one entry of each section. */
export function digestNotice(content: DigestContent): Notice {
  const lines = headed(content).flatMap(([heading, { entries }]) =>
    entries[0] ? `${heading}, such as ${entries[0]}` : heading,
  );
  return {
    event: 'digest',
    title: titleOf(content),
    lines: [...lines, content.link],
    urgent: false,
    data: content,
  };
}

export function digestMail(content: DigestContent): { subject: string; text: string } {
  const parts = headed(content).map(([heading, { count, entries }]) => {
    const rest = count > entries.length ? [`…and ${(count - entries.length).toLocaleString('en')} more`] : [];
    return [heading, ...[...entries, ...rest].map((entry) => `- ${entry}`)].join('\n');
  });
  return { subject: titleOf(content), text: `${[...parts, `The fix plan: ${content.link}`].join('\n\n')}\n` };
}

function titleOf({ team, sections }: DigestContent): string {
  const counts = Object.entries(sections).map(([name, { count }]) => `${count.toLocaleString('en')} ${name}`);
  return `The week of ${shortened(team, 100)} in Trisage: ${counts.join(', ')}`;
}

function headed({ since, sections }: DigestContent): [string, Section][] {
  const day = since.slice(0, 10);
  const named: [string, Section][] = [
    [`New since ${day}`, sections.new],
    ['Due within 7 days', sections.due],
    ['Overdue', sections.overdue],
    [`Fixed since ${day}`, sections.fixed],
  ];
  return named.map(([name, section]) => [`${name}: ${section.count.toLocaleString('en')}`, section]);
}
