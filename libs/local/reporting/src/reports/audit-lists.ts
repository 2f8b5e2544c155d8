import { groupBy } from '@trisage/collections';
import type { FindingView } from '@trisage/finding-model';
import type { FindingSummary } from '@trisage/local/estate';
import { UNASSIGNED } from '../data/measures';
import type { ReportData } from '../data/report-data';
import { column, list, note, subheading, table } from '../document/blocks';
import type { Block, Cell } from '../document/document';
import { clipped, day, number } from '../document/text';
import { ALL_FINDINGS, ownerCell, placeCell, scoreCell, titleCell } from './parts';

/** A full row takes about 100 kB while a PDF is laid out, so further findings get only a few words each. */
const FULL_ROWS = 500;
const MOST_OVERDUE = 10_000;
const MOST_EXCEPTIONS = 1_000;

/** With its id, by which an auditor can ask for it. */
function priorityCell({ id, band, score }: FindingView): Cell {
  return { ...scoreCell({ band, score }), details: [`No. ${id}`] };
}

export async function overdueList(data: ReportData, overdue: readonly FindingSummary[]): Promise<Block[]> {
  const inFull = table<FindingView>(
    await data.views(overdue.slice(0, FULL_ROWS)),
    [
      column('Priority', 1.15, priorityCell),
      column('Finding', 3, titleCell),
      column('Asset', 2, placeCell),
      column('Owner', 1.2, ownerCell),
      column('Deadline and its rule', 2.8, ({ dueAt, dueRule }) => ({
        text: day(dueAt),
        details: dueRule ? [clipped(dueRule, 300)] : [],
      })),
    ],
    { empty: 'No open finding is overdue.', total: overdue.length, rest: 'The others follow it, by asset.' },
  );
  if (overdue.length <= FULL_ROWS) return inFull;
  return [
    ...inFull,
    subheading('The other overdue findings, by asset'),
    note(
      "Each has its number, and its first CVE or else the scanner's check.",
      overdue.length > MOST_OVERDUE &&
        `This report ends at the highest ${number(MOST_OVERDUE)} of ${number(overdue.length)}. Filter by owner, tag or band for the others. ${ALL_FINDINGS}`,
    ),
    byAsset(data, overdue.slice(FULL_ROWS, MOST_OVERDUE)),
  ];
}

function byAsset({ assets }: ReportData, findings: readonly FindingSummary[]): Block {
  const onAsset = groupBy(findings, ({ assetId }) => assetId);
  const items = assets.map(({ id, name, owner }) => {
    const alike = groupBy(onAsset.get(id) ?? [], ({ band, dueAt }) => `${band}, due ${day(dueAt)}`);
    const sentences = [...alike].map(([label, some]) => `${label}: ${some.map(briefly).join(', ')}.`);
    return (
      sentences.length > 0 &&
      `${clipped(name, 160)} (${clipped(owner ?? UNASSIGNED, 80)}). ${sentences.join(' ')}`
    );
  });
  return list(...items.filter(Boolean));
}

function briefly({ id, cveIds, rule }: FindingSummary): string {
  return `${id} (${cveIds[0] ?? clipped(rule, 60)})`;
}

export async function exceptionTable(data: ReportData, decided: readonly FindingSummary[]): Promise<Block[]> {
  return table<FindingView>(
    await data.views(decided.slice(0, MOST_EXCEPTIONS)),
    [
      column('Priority', 1.15, priorityCell),
      column('Finding', 2.4, titleCell),
      column('Asset', 1.8, placeCell),
      column('Decision', 2.7, ({ state, decision }) => ({
        text: `${state === 'accepted' ? 'Risk accepted' : 'Dismissed'} on ${day(decision?.decidedAt ?? null)}`,
        details: [clipped(decision?.reason ?? '', 500)],
      })),
      column('Made by', 1.35, authorCell),
      column('Expires', 1.2, ({ decision }) => (decision?.expiresAt ? day(decision.expiresAt) : 'never')),
    ],
    { empty: 'No risk is accepted and no finding is dismissed.', total: decided.length, rest: ALL_FINDINGS },
  );
}

function authorCell({ decision }: FindingView): Cell {
  if (decision?.source === 'report') return "The scanner's report";
  const how = { user: [], vex: ['by a VEX document'], exception: ['for a whole tag'] }[
    decision?.source ?? 'user'
  ];
  const approval = decision?.approvedBy ? [`approved by ${clipped(decision.approvedBy, 80)}`] : [];
  return { text: clipped(decision?.decidedBy ?? 'See the audit log', 80), details: [...how, ...approval] };
}
