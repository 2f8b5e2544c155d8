import { isOverdue } from '@trisage/finding-model';
import type { AssetView } from '@trisage/local/estate';
import { BANDS } from '@trisage/tris-scoring';
import { measure, UNASSIGNED } from '../data/measures';
import { quarterlyScans } from '../data/quarterly-scans';
import type { ReportData } from '../data/report-data';
import { RECENT_DAYS, scanRecencyOf } from '../data/scan-recency';
import { column, figures, lead, paragraph, table } from '../document/blocks';
import { barChart, type Series } from '../document/charts';
import type { Block, Section } from '../document/document';
import { clipped, count, day, number, percent } from '../document/text';
import { exceptionTable, overdueList } from './audit-lists';
import { KEY, MEASURE_COLUMNS, ownerTable } from './parts';
import { scanRecord } from './scan-record';
import { blindSpots, punctuality } from './sentences';

const MOST_ROWS = 50;
const OUTCOMES: Series[] = [
  { name: 'Met', tone: 'good' },
  { name: 'Missed', tone: 'ACT' },
];

export async function patchCompliance(
  data: ReportData,
  controls: Section,
  policies: Section,
): Promise<Section[]> {
  const { items, open, now } = data;
  const measures = await measure(items, data);
  const bands = [];
  for (const band of BANDS)
    bands.push({
      band,
      ...(await measure(
        items.filter((item) => item.band === band),
        data,
      )),
    });
  const bars = bands.map(({ band, met, missed }) => ({
    label: band,
    values: [met, missed],
    caption: met + missed === 0 ? 'none fixed or overdue' : `${number(met)} of ${number(met + missed)}`,
  }));
  const overdue = open.filter((item) => isOverdue(item, now));
  const decided = items.filter(({ state }) => state === 'accepted' || state === 'dismissed');
  return [
    {
      heading: 'Were deadlines met?',
      blocks: [
        lead(
          punctuality(measures),
          `Overdue now: ${number(overdue.length)} of ${count(open.length, 'open finding')}.`,
        ),
        figures(
          { label: 'Fixed in the period', value: number(measures.fixed) },
          { label: 'Deadlines met', value: percent(measures.metRate) },
          { label: 'Open findings', value: number(open.length) },
          {
            label: 'Past their deadline',
            value: number(overdue.length),
            tone: overdue.length > 0 ? 'ACT' : 'plain',
          },
          { label: 'Accepted or dismissed', value: number(decided.length) },
        ),
        barChart('Deadlines met in the period, by band', OUTCOMES, bars),
        ...table(bands, [column('Band', 3, ({ band }) => ({ text: band, tone: band })), ...MEASURE_COLUMNS], {
          empty: '',
        }),
      ],
    },
    policies,
    controls,
    { heading: 'By owner', blocks: await ownerTable(data, MOST_ROWS) },
    { heading: 'Scan coverage', blocks: coverage(data) },
    scanRecord(await quarterlyScans(data)),
    { heading: 'Exceptions in force', blocks: await exceptionTable(data, decided) },
    KEY,
    { heading: 'Overdue findings, highest first', blocks: await overdueList(data, overdue) },
  ];
}

function coverage(data: ReportData): Block[] {
  const { lapsed, never, hosts, signedInHosts } = scanRecencyOf(data);
  return [
    paragraph(
      blindSpots(data),
      hosts > 0 && `In that time a scanner signed in to ${number(signedInHosts)} of ${count(hosts, 'host')}.`,
    ),
    ...table<AssetView>(
      [...never, ...lapsed],
      [
        column(`Asset with no scan in ${RECENT_DAYS} days`, 4, ({ name }) => clipped(name, 160)),
        column('Owner', 2, ({ owner }) => clipped(owner ?? UNASSIGNED, 80)),
        column('Last scan', 1.3, ({ lastScanAt }) => (lastScanAt ? day(lastScanAt) : 'never')),
        column('Last signed-in scan', 1.8, ({ lastCredentialedScanAt }) =>
          lastCredentialedScanAt ? day(lastCredentialedScanAt) : 'never',
        ),
      ],
      {
        empty: 'No known asset lacks a recent scan.',
        most: MOST_ROWS,
        rest: 'The assets export has them all.',
      },
    ),
  ];
}
