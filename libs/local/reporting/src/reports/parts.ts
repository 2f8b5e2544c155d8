import { groupBy } from '@trisage/collections';
import type { FindingView, FixView } from '@trisage/finding-model';
import type { FindingSummary } from '@trisage/local/estate';
import { type Band, BANDS } from '@trisage/tris-scoring';
import {
  byOwner,
  countByBand,
  countOpenAt,
  measure,
  type Measures,
  momentsOf,
  UNASSIGNED,
} from '../data/measures';
import type { Plan, ReportData } from '../data/report-data';
import { column, type ColumnOf, facts, note, numeric, paragraph, table } from '../document/blocks';
import { barChart, columnChart, type Series } from '../document/charts';
import type { Block, Cell, Figure, RichCell, Section } from '../document/document';
import { clipped, count, day, number, percent, some } from '../document/text';

export const BAND_SERIES: Series[] = BANDS.map((band) => ({ name: band, tone: band }));
export const ALL_FINDINGS = 'The findings export has them all.';

export function openFigures({ open, act, kev, overdue }: Measures): Figure[] {
  const alarm = (value: number): Pick<Figure, 'value' | 'tone'> => ({
    value: number(value),
    tone: value > 0 ? 'ACT' : 'plain',
  });
  return [
    { label: 'Open findings', value: number(open) },
    { label: 'To act on now (ACT)', ...alarm(act) },
    { label: 'Known to be exploited', ...alarm(kev) },
    { label: 'Past their deadline', ...alarm(overdue) },
  ];
}

export function bandChart(open: readonly FindingSummary[]): Block {
  const counts = countByBand(open);
  const bars = BANDS.map((label, row) => ({
    label,
    values: counts.map((value, index) => (index === row ? value : 0)),
  }));
  return barChart('Open findings by band', BAND_SERIES, bars, false);
}

export async function trendChart({ items, period }: ReportData): Promise<Block> {
  const bars = [];
  for (const time of momentsOf(period))
    bars.push({ label: day(time), values: await countOpenAt(items, time) });
  return columnChart('Open findings over the period, by their present band', BAND_SERIES, bars);
}

export function assetChart({ assets, open }: ReportData, most: number): Block[] {
  const onAsset = groupBy(open, ({ assetId }) => assetId);
  const bars = assets
    .filter(({ id }) => onAsset.has(id))
    .slice(0, most)
    .map(({ id, name }) => ({ label: name, values: countByBand(onAsset.get(id) ?? []) }));
  if (bars.length === 0) return [];
  const which =
    onAsset.size > bars.length
      ? `the ${bars.length} riskiest of ${number(onAsset.size)} assets`
      : 'each asset, riskiest first';
  return [barChart(`Open findings on ${which}`, BAND_SERIES, bars)];
}

export async function ownerTable(data: ReportData, most: number): Promise<Block[]> {
  const owners = [];
  for (const { owner, items } of byOwner(data.items)) owners.push({ owner, ...(await measure(items, data)) });
  const rows = owners
    .filter(({ open, fixed }) => open + fixed > 0)
    .sort((a, b) => b.act - a.act || b.overdue - a.overdue || b.open - a.open);
  return table(rows, [column('Owner', 3, ({ owner }) => clipped(owner, 120)), ...MEASURE_COLUMNS], {
    empty: 'No owner has a finding that is open or was fixed in the period.',
    most,
    rest: 'Filter by owner for the others.',
  });
}

export const MEASURE_COLUMNS: ColumnOf<Measures>[] = [
  numeric('Open', 1, ({ open }) => open),
  numeric('Known exploited', 1.2, ({ kev }) => kev),
  numeric('Overdue', 1.1, ({ overdue }) => overdue),
  numeric('Fixed in the period', 1.2, ({ fixed }) => fixed),
  numeric('Deadlines met', 1.1, ({ metRate }) => percent(metRate)),
  numeric('Mean days to fix', 1.2, ({ meanDaysToFix }) => meanDaysToFix ?? 'no data'),
];

export function scoreCell({ band, score }: { band: Band; score: number }): RichCell {
  return { text: `${band} ${score}`, tone: band };
}

export function dueCell(dueAt: string | null, now: string): Cell {
  return dueAt !== null && dueAt < now ? { text: day(dueAt), tone: 'ACT', details: ['overdue'] } : day(dueAt);
}

export function placeCell({ asset, location }: FindingView): Cell {
  return { text: clipped(asset, 160), details: location === '' ? [] : [clipped(location, 160)] };
}

export function titleCell({ title, cveIds }: FindingView): Cell {
  return { text: clipped(title, 200), details: cveIds.length === 0 ? [] : [some(cveIds, 4)] };
}

export function ownerCell({ assignee }: FindingView): Cell {
  return clipped(assignee ?? UNASSIGNED, 80);
}

export function actionCell({ action, title, findings, fixedVersion, parts, why }: FixView): RichCell {
  const flaw = `${clipped(title, 120)}${findings > 1 ? ` and ${count(findings - 1, 'more finding')}` : ''}`;
  const versions = parts.flatMap(({ name, fixedVersion }) => (fixedVersion ? `${name} ${fixedVersion}` : []));
  const isOfPackages = fixedVersion === null && versions.length > 0;
  return {
    text: action,
    details: [
      `Closes ${flaw}`,
      ...(why ? [`Why: ${why}`] : []),
      ...(isOfPackages ? [`Updates ${some(versions, 3)}`] : []),
    ],
  };
}

export function fixTable({ fixes, total }: Plan, now: string, empty: string, rest: string): Block[] {
  return table<FixView>(
    fixes,
    [
      column('Priority', 1.15, scoreCell),
      column('Action', 4.2, actionCell),
      column('Assets and owners', 2.4, ({ assets, owners }) => ({
        text: some(assets, 3),
        details: [some(owners, 3) || UNASSIGNED],
      })),
      numeric('Risk removed', 0.95, ({ riskShare }) => percent(riskShare)),
      column('Due', 1.15, ({ dueAt }) => dueCell(dueAt, now)),
    ],
    { empty, total, rest },
  );
}

export function shareOfRisk(fixes: readonly FixView[]): number {
  // Each share is rounded, so their sum can miss 1 by a hair.
  const share = fixes.reduce((sum, { riskShare }) => sum + riskShare, 0);
  return share > 0.9995 ? 1 : share;
}

export const KEY: Section = {
  heading: 'How to read this report',
  blocks: [
    paragraph(
      'A finding is one flaw at one place on one asset. Its TRIS score, from 0 to 100, combines the harm that the flaw can do,',
      "the evidence that attackers use it, and the asset's exposure and importance.",
    ),
    facts(
      [
        'ACT, 80 to 100',
        'Exploited or very likely to be, and harmful, or a way in that a scanner or a tester proved. Fix it first.',
      ],
      ['ATTEND, 60 to 79', 'A credible threat. Fix it in the next patch cycle.'],
      ['TRACK, 40 to 59', 'Serious if used, with little sign of use. Plan the fix.'],
      ['MONITOR, 0 to 39', 'Unlikely or minor. Fix it in routine maintenance.'],
    ),
    note(
      "Known to be exploited means listed in CISA's KEV catalogue. Scores also count the other lists that are named above,",
      "and your team's own marks. Risk doubles with every five points of score. A finding is fixed",
      'only when a later scan no longer shows it or, if it was entered by hand, when a person closes it.',
      'Informational findings with no CVE are left out.',
    ),
  ],
};
