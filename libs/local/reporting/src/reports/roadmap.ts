import { groupBy } from '@trisage/collections';
import { type FindingView, type FixView, isOverdue } from '@trisage/finding-model';
import { type Band, BANDS } from '@trisage/tris-scoring';
import { byOwner, countByBand } from '../data/measures';
import { daysAfter, type ReportData } from '../data/report-data';
import { column, figures, lead, note, paragraph, table } from '../document/blocks';
import { barChart, columnChart } from '../document/charts';
import type { Block, Section } from '../document/document';
import { clipped, count, number, percent, some } from '../document/text';
import {
  actionCell,
  ALL_FINDINGS,
  BAND_SERIES,
  dueCell,
  fixTable,
  KEY,
  ownerCell,
  placeCell,
  scoreCell,
  shareOfRisk,
  titleCell,
} from './parts';

const PHASES: Readonly<Record<Band, { heading: string; most: number }>> = {
  ACT: { heading: 'Phase 1: now', most: 100 },
  ATTEND: { heading: 'Phase 2: the next patch cycle', most: 40 },
  TRACK: { heading: 'Phase 3: planned work', most: 20 },
  MONITOR: { heading: 'Phase 4: routine maintenance', most: 10 },
};
/** Each ends that many days from now. */
const HORIZONS = [
  ['Overdue', 0],
  ['Within 7 days', 7],
  ['In 8 to 30 days', 30],
  ['In 31 to 90 days', 90],
  ['Later', null],
] as const;
const [CHARTED_FIXES, MOST_OWNERS, FIXES_PER_OWNER, MOST_UNFIXABLE] = [20, 25, 3, 20];

export async function roadmap(data: ReportData): Promise<Section[]> {
  const { open, now } = data;
  const phases: Section[] = [];
  for (const band of BANDS) {
    const { heading, most } = PHASES[band];
    const plan = await data.plan(open, most, band);
    phases.push({
      heading: `${heading} (${band})`,
      blocks: fixTable(
        plan,
        now,
        'There is nothing to do in this phase.',
        'The whole plan is at /api/fixes.',
      ),
    });
  }
  const unfixable = open.filter(({ fixKey }) => fixKey === null);
  return [
    { heading: 'The plan', blocks: await overview(data, unfixable.length) },
    { heading: "Each owner's first steps", blocks: await firstSteps(data) },
    ...phases,
    {
      heading: 'Findings with no known fix',
      blocks: table<FindingView>(
        await data.views(unfixable.slice(0, MOST_UNFIXABLE)),
        [
          column('Priority', 1.15, scoreCell),
          column('Finding to mitigate or accept', 3.8, titleCell),
          column('Asset', 2.4, placeCell),
          column('Owner', 1.4, ownerCell),
          column('Due', 1.15, ({ dueAt }) => dueCell(dueAt, now)),
        ],
        { empty: 'There are none.', total: unfixable.length, rest: ALL_FINDINGS },
      ),
    },
    KEY,
  ];
}

async function overview(data: ReportData, unfixable: number): Promise<Block[]> {
  const { open, now } = data;
  const { total, fixes } = await data.plan(open, CHARTED_FIXES);
  const horizons = HORIZONS.map(([label, days]) => ({
    label,
    end: days === null ? null : daysAfter(now, days),
  }));
  const due = groupBy(open, ({ dueAt }) =>
    horizons.find(({ end }) => dueAt !== null && (end === null || dueAt < end)),
  );
  const deadlines = horizons.map((horizon) => ({
    label: horizon.label,
    values: countByBand(due.get(horizon) ?? []),
  }));
  const gains = fixes.map((_, index) => ({
    label: String(index + 1),
    values: [100 * shareOfRisk(fixes.slice(0, index + 1))],
  }));
  const firstTen = fixes.slice(0, 10);
  return [
    lead(
      `${count(total, 'fix', 'fixes')} would close ${number(open.length - unfixable)} of ${count(open.length, 'open finding')}.`,
      total > firstTen.length &&
        `The first ${firstTen.length} would remove ${percent(shareOfRisk(firstTen))} of the risk.`,
      'Each fix is in the phase of the worst finding that it closes, and is due when the first of them is.',
    ),
    figures(
      { label: 'Open findings', value: number(open.length) },
      { label: 'Fixes to make', value: number(total) },
      { label: 'Findings with no known fix', value: number(unfixable) },
      { label: 'Past their deadline', value: number(open.filter((item) => isOverdue(item, now)).length) },
    ),
    ...(gains.length > 1
      ? [
          columnChart(
            'Share of the risk removed, by the number of fixes made',
            [{ name: 'Risk', tone: 'plain' }],
            gains,
            '%',
          ),
        ]
      : []),
    barChart('When the open findings are due', BAND_SERIES, deadlines),
  ];
}

async function firstSteps(data: ReportData): Promise<Block[]> {
  const owners = byOwner(data.open);
  const rows: { owner: string; fix: FixView }[] = [];
  for (const { owner, items } of owners.slice(0, MOST_OWNERS))
    rows.push(...(await data.plan(items, FIXES_PER_OWNER)).fixes.map((fix) => ({ owner, fix })));
  const cut = `This table shows ${MOST_OWNERS} of ${number(owners.length)} owners. Filter by owner for the others.`;
  return [
    paragraph(
      `Up to ${FIXES_PER_OWNER} fixes for each owner: those that remove the most risk from their own findings.`,
    ),
    ...(owners.length > MOST_OWNERS ? [note(cut)] : []),
    ...table(
      rows,
      [
        column('Owner', 1.6, ({ owner }) => ({ text: clipped(owner, 80), tone: 'plain' })),
        column('Priority', 1.15, ({ fix }) => scoreCell(fix)),
        column('Action', 4, ({ fix }) => actionCell(fix)),
        column('Assets', 2.1, ({ fix }) => some(fix.assets, 3)),
        column('Due', 1.15, ({ fix }) => dueCell(fix.dueAt, data.now)),
      ],
      { empty: 'No open finding has a known fix.' },
    ),
  ];
}
