import { type FindingView, SEVERITIES } from '@trisage/finding-model';
import { countByBand, measure } from '../data/measures';
import type { ReportData } from '../data/report-data';
import { column, figures, lead, paragraph, table } from '../document/blocks';
import { barChart } from '../document/charts';
import type { Cell, Section } from '../document/document';
import { clipped, day, number, some } from '../document/text';
import {
  ALL_FINDINGS,
  assetChart,
  BAND_SERIES,
  bandChart,
  dueCell,
  KEY,
  openFigures,
  scoreCell,
} from './parts';
import { standing } from './sentences';

const MOST_FINDINGS = 500;

export async function findings(data: ReportData): Promise<Section[]> {
  const { items, open, now } = data;
  const measures = await measure(items, data);
  const inState = (state: string): string => number(items.filter((item) => item.state === state).length);
  const ratings = SEVERITIES.map((label) => ({
    label,
    values: countByBand(open.filter(({ severity }) => severity === label)),
  }));
  return [
    {
      heading: 'Summary',
      blocks: [
        lead(standing(data, measures)),
        figures(...openFigures(measures)),
        paragraph(
          `Not listed here: ${inState('fixed')} fixed, ${inState('accepted')} accepted as a risk and ${inState('dismissed')} dismissed.`,
        ),
        bandChart(open),
        barChart("The scanners' ratings, and the bands that they fall in", BAND_SERIES, ratings),
        ...assetChart(data, 10),
      ],
    },
    {
      heading: 'Open findings, highest first',
      blocks: table<FindingView>(
        await data.views(open.slice(0, MOST_FINDINGS)),
        [
          column('Priority', 1.15, scoreCell),
          column('Finding, why it ranks here, and its fix', 5.6, whatCell),
          column('Asset', 2.2, whereCell),
          column('Due', 1.15, ({ dueAt }) => dueCell(dueAt, now)),
        ],
        {
          empty: 'No finding is open.',
          total: open.length,
          rest: `Filter by owner, tag or band for others. ${ALL_FINDINGS}`,
        },
      ),
    },
    KEY,
  ];
}

function whatCell(finding: FindingView): Cell {
  const { title, cveIds, reasoning } = finding;
  return {
    text: clipped(title, 200),
    details: [some(cveIds, 6), clipped(reasoning, 700), fixLine(finding)].filter(Boolean),
  };
}

function whereCell({ asset, location, assignee, firstSeen, scanners }: FindingView): Cell {
  const details = [
    clipped(location, 160),
    assignee === null ? '' : `Owner: ${clipped(assignee, 80)}`,
    `First seen ${day(firstSeen)} (${some(scanners, 4)})`,
  ];
  return { text: clipped(asset, 160), details: details.filter(Boolean) };
}

function fixLine({ fix, fixedVersion, installedVersion }: FindingView): string {
  const remedy = fix === null ? 'none is known.' : fix === fixedVersion ? `upgrade to ${fix}.` : fix;
  return `Fix: ${clipped(remedy, 300)}${installedVersion === null ? '' : ` Installed: ${clipped(installedVersion, 80)}.`}`;
}
