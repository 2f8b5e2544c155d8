import { distinct, groupBy } from '@trisage/collections';
import { type FixView, planFixes } from '@trisage/finding-model';
import type { EstateReader, FindingSummary } from '@trisage/local/estate';
import { describeFinding } from '../events/describe-finding';
import { counted } from '../events/event-feed';
import type { Notice } from '../webhook';
import { worstFirst } from './fix-groups';
import type { TicketContent } from './trackers/tracker';

const MOST_FINDINGS = 50;
const MOST_FIXES = 10;
const MOST_PARTS = 20;
const ASSETS_PER_LINE = 4;
const MOST_ASSETS = 80;

export interface DescribedTicket {
  content: TicketContent;
  /** For a receiver that takes JSON. */
  data: Notice['data'];
}

/** Null if none of the findings is left. */
export async function describeTicket(
  estate: EstateReader,
  open: readonly FindingSummary[],
  consoleUrl: string,
): Promise<DescribedTicket | null> {
  const listed = worstFirst(open).slice(0, MOST_FINDINGS);
  const views = await estate.findings.viewsOf(await estate.findings.byIds(listed.map(({ id }) => id)));
  const [worst] = views;
  if (!worst) return null;
  const plan = planFixes(open);
  const fixes = await estate.fixes.viewsOf(plan.fixes.slice(0, MOST_FIXES), plan.totalRisk);
  const actions = fixes.map(({ action }) => action);
  const assetCount = distinct(open.map(({ assetId }) => assetId)).length;
  const assets = distinct([...views.map(({ asset }) => asset), ...fixes.flatMap((fix) => fix.assets)]);
  const [dueAt = null] = open.flatMap((finding) => finding.dueAt ?? []).sort();
  const lines = [
    ...(fixes.length > 0 ? fixes.flatMap(linesOf) : ['No fix is known yet.']),
    ...more(plan.fixes.length - fixes.length, 'more target version'),
    // A line is cut to a length, so each sentence gets its own.
    ...`Why: ${worst.reasoning}`.split(/(?<=\.) (?=[A-Z])/),
    `Priority: ${worst.band}`,
    ...(dueAt ? [`Due: ${dueAt.slice(0, 10)}`] : []),
    ...assetLines(assets.slice(0, MOST_ASSETS), assetCount),
    `${counted(open.length, 'open finding')}:`,
    ...views.map(describeFinding),
    ...more(open.length - views.length, 'more finding'),
  ];
  const title = `${worst.band}, ${counted(assetCount, 'asset')}${worst.owner ? ` of ${worst.owner}` : ''}: ${actions[0] ?? worst.title}`;
  const link = `${consoleUrl}/findings?finding=${worst.id}`;
  return {
    content: { title, lines, band: worst.band, dueAt, link, resolution: null },
    data: { actions, owner: worst.assignee, dueAt, findingIds: open.map(({ id }) => id) },
  };
}

/** What a ticket says once none of its findings is open. Closing the ticket never makes it say "fixed". */
export function resolvedContent(
  last: TicketContent,
  findings: readonly FindingSummary[],
  total: number,
): TicketContent {
  const byState = groupBy(findings, ({ state }) => state);
  const isFixed = total > 0 && byState.get('fixed')?.length === total;
  const counts = [...byState].map(([state, some]) => `${some.length} ${state}`);
  if (findings.length < total || total === 0) counts.push('the rest were removed or went to another team');
  const byHand = findings.filter(({ periods }) => periods.at(-1)?.isClosedByHand).length;
  const proof =
    byHand === 0
      ? `a scan no longer shows its ${counted(total, 'finding')}`
      : `${counted(byHand, 'finding')} closed by hand${byHand < total ? ', and a scan no longer shows the rest' : ''}`;
  const outcome = isFixed
    ? `Fixed: ${proof}.`
    : `None of its findings is open, but not all were fixed: ${counts.join(', ')}.`;
  const before = last.resolution ? last.lines.slice(2) : last.lines;
  return {
    ...last,
    lines: [outcome, 'Before that:', ...before],
    resolution: isFixed ? 'fixed' : 'not_fixed',
  };
}

function more(count: number, noun: string): string[] {
  return count > 0 ? [`…and ${counted(count, noun)} in Trisage.`] : [];
}

function assetLines(names: string[], total: number): string[] {
  const rows = groupBy(names.entries(), ([at]) => Math.floor(at / ASSETS_PER_LINE));
  return [
    ...[...rows.values()].map((row) => `Assets: ${row.map(([, name]) => name).join(', ')}`),
    ...more(total - names.length, 'more asset'),
  ];
}

function linesOf({ action, detail, fixedVersion, parts }: FixView): string[] {
  // Where the fix has one version, its parts are only the findings that follow.
  const versions = parts.flatMap((part) => (part.fixedVersion ? `${part.name} ${part.fixedVersion}` : []));
  return [
    `Fix: ${action}`,
    ...(fixedVersion === null && versions.length > 0
      ? [`Updates: ${versions.slice(0, MOST_PARTS).join('; ')}${versions.length > MOST_PARTS ? '; …' : ''}`]
      : []),
    ...(detail ? [`Detail: ${detail}`] : []),
  ];
}
