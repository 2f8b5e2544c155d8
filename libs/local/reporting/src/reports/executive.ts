import { figures, lead, paragraph } from '../document/blocks';
import type { Section } from '../document/document';
import { count, number, percent } from '../document/text';
import type { Estate } from '../estate/estate';
import { measure } from '../estate/measures';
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

export async function executive(estate: Estate): Promise<Section[]> {
  const measures = measure(estate.items, estate);
  const plan = await estate.plan(estate.open, FIRST_FIXES);
  const { length } = plan.fixes;
  return [
    {
      heading: 'Where we stand',
      blocks: [
        lead(
          standing(estate, measures),
          length > 0 &&
            `The first ${length === 1 ? 'fix' : count(length, 'fix', 'fixes')} below would remove ${percent(shareOfRisk(plan.fixes))} of the risk.`,
        ),
        figures(...openFigures(measures), { label: 'Fixed in the period', value: number(measures.fixed) }),
        bandChart(estate.open),
      ],
    },
    {
      heading: 'Progress',
      blocks: [paragraph(movement(estate, measures), punctuality(measures)), trendChart(estate)],
    },
    {
      heading: 'What to do first',
      blocks: fixTable(
        plan,
        estate.now,
        'No open finding has a known fix.',
        'The remediation roadmap goes on from here.',
      ),
    },
    { heading: 'Where the risk is', blocks: [paragraph(blindSpots(estate)), ...assetChart(estate, 8)] },
    { heading: 'Who owns it', blocks: ownerTable(estate, 15) },
    KEY,
  ];
}
