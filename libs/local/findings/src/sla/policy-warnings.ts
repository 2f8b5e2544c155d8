import { distinct } from '@trisage/collections';
import type { EstateReader } from '@trisage/local/estate';
import {
  BANDS,
  choicesFor,
  DEFAULT_SLA_HOURS,
  isByBand,
  SLA_POLICIES,
  type SlaChoice,
} from '@trisage/tris-scoring';

/** What makes a choice do less than it seems to. These are no errors, since a tag may be given to assets later. */
export async function policyWarnings(estate: EstateReader, choices: readonly SlaChoice[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const tag of distinct(choices.flatMap(({ tag }) => tag ?? []))) {
    const { total } = await estate.assets.page({ tag, limit: 1 });
    if (total === 0) warnings.push(`No asset has the tag "${tag}", so its policy covers nothing.`);
  }
  return distinct([...warnings, ...choices.flatMap((choice) => undercutOf(choice, choices))]);
}

function undercutOf({ tag, hours }: SlaChoice, choices: readonly SlaChoice[]): string[] {
  const longer =
    hours && isByBand(hours) ? BANDS.filter((band) => hours[band] > DEFAULT_SLA_HOURS[band]) : [];
  const rival = choicesFor(choices, tag === null ? [] : [tag])
    .map(({ policy }) => SLA_POLICIES[policy])
    .find(({ keepsBands }) => keepsBands);
  if (longer.length === 0 || !rival) return [];
  const whose = tag === null ? 'all assets' : `the tag "${tag}"`;
  return [
    `The custom policy for ${whose} has no effect on ${longer.join(', ')}, because "${rival.name}" covers the same assets and allows less time.`,
  ];
}
