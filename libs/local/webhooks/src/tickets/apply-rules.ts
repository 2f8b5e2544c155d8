import { groupBy } from '@trisage/collections';
import type { EstateReader, FindingSummary } from '@trisage/local/estate';
import { BANDS, reaches } from '@trisage/tris-scoring';
import type { TicketRuleEntity } from './entities';
import { type FixGroup, isSameTeam, teamKeyOf } from './fix-groups';
import { isUntracked, openOf, takes, type TicketBatch } from './ticket-batch';

export type Rule = Pick<TicketRuleEntity, 'team' | 'band' | 'cap'>;

/** A team's own rule, or else the one for every team. */
export function ruleFor(rules: readonly Rule[], team: string | null): Rule | undefined {
  return rules.find((rule) => isSameTeam(rule.team, team)) ?? rules.find((rule) => rule.team === null);
}

/** Adds to the batch what the rules ask for, and returns the groups that their caps hold back. */
export async function applyRules(
  batch: TicketBatch,
  estate: EstateReader,
  rules: readonly Rule[],
  only?: Rule,
): Promise<FixGroup[]> {
  const wanted: FindingSummary[][] = [];
  for (const rule of only ? [only] : rules)
    for (const band of BANDS.filter((one) => reaches(one, rule.band))) {
      const ids = await estate.findings.rankedIds({
        band,
        owner: rule.team ?? batch.webhook.owner ?? undefined,
      });
      const findings = await estate.findings.summaries(ids);
      wanted.push(findings.filter((one) => takes(batch.webhook, one) && ruleFor(rules, one.owner) === rule));
    }
  const unresolved = batch.drafts.filter((draft) => !isUntracked(draft) && openOf(draft).length > 0);
  const counts = new Map(
    [...groupBy(unresolved, ({ team }) => teamKeyOf(team))].map(([team, some]) => [team, some.length]),
  );
  const heldBack: FixGroup[] = [];
  batch.add(wanted.flat(), (group) => {
    const count = counts.get(teamKeyOf(group.team)) ?? 0;
    const fits = count < (ruleFor(rules, group.team)?.cap ?? 0);
    if (fits) counts.set(teamKeyOf(group.team), count + 1);
    else heldBack.push(group);
    return fits;
  });
  return heldBack;
}
