import { measure } from '../data/measures';
import type { ReportData } from '../data/report-data';
import { figures, lead, paragraph } from '../document/blocks';
import type { Section } from '../document/document';
import { count, number, percent } from '../document/text';
import {
  assetChart,
  bandChart,
  fixTable,
  KEY,
  openFigures,
  ownerTable,
  shareOfRisk,
  trendChart,
} from './parts';
import { blindSpots, movement, punctuality, standing } from './sentences';

const FIRST_FIXES = 5;

export async function executive(data: ReportData): Promise<Section[]> {
  const measures = await measure(data.items, data);
  const plan = await data.plan(data.open, FIRST_FIXES);
  const { length } = plan.fixes;
  return [
    {
      heading: 'Where we stand',
      blocks: [
        lead(
          standing(data, measures),
          length > 0 &&
            `The first ${length === 1 ? 'fix' : count(length, 'fix', 'fixes')} below would remove ${percent(shareOfRisk(plan.fixes))} of the risk.`,
        ),
        figures(...openFigures(measures), { label: 'Fixed in the period', value: number(measures.fixed) }),
        bandChart(data.open),
      ],
    },
    {
      heading: 'Progress',
      blocks: [paragraph(await movement(data, measures), punctuality(measures)), await trendChart(data)],
    },
    {
      heading: 'What to do first',
      blocks: fixTable(
        plan,
        data.now,
        'No open finding has a known fix.',
        'The remediation roadmap goes on from here.',
      ),
    },
    { heading: 'Where the risk is', blocks: [paragraph(blindSpots(data)), ...assetChart(data, 8)] },
    { heading: 'Who owns it', blocks: await ownerTable(data, 15) },
    KEY,
  ];
}
