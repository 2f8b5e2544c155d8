import { durationOf, isByBand, SLA_POLICIES, type SlaChoice } from '@trisage/tris-scoring';
import { column, note, table } from '../document/blocks';
import type { Section } from '../document/document';
import { clipped } from '../document/text';

export function policiesSection(choices: readonly SlaChoice[]): Section {
  const others: SlaChoice[] = choices.some(({ tag }) => tag === null) ? [] : [{ policy: 'tris', tag: null }];
  return {
    heading: 'The policies that set the deadlines',
    blocks: [
      ...table(
        [...choices, ...others],
        [
          column('Policy', 2, ({ policy }) => SLA_POLICIES[policy].name),
          column('Covers', 2, ({ tag }) =>
            tag !== null
              ? `Assets tagged ${clipped(tag, 80)}`
              : others.length > 0
                ? 'All other assets'
                : 'All assets',
          ),
          column('Time allowed', 6, limitsOf),
        ],
        { empty: '' },
      ),
      note(
        "These are today's policies. Where several cover an asset, the earliest deadline counts.",
        'A deadline that was missed under an earlier policy stays missed.',
        choices.some(({ policy }) => policy === 'pci-dss-4' || policy === 'kev') &&
          `The bands' limits are ${SLA_POLICIES.tris.summary}`,
      ),
    ],
  };
}

function limitsOf({ policy, hours }: SlaChoice): string {
  if (!hours) return SLA_POLICIES[policy].summary;
  const limits = Object.entries(hours).map(([level, allowed]) => `${level} ${durationOf(allowed)}`);
  return `${isByBand(hours) ? 'By band' : "By the scanner's rating"}: ${limits.join(', ')}.`;
}
