import type { Gate, Ranking } from '@trisage/local/ranking';

/** Whether the gate fails, or why it has nothing to judge by. */
export function verdictOf(
  gate: Gate,
  { intel, noScans }: Ranking,
  allowStale = false,
): { hasFailed: boolean; refusal?: string } {
  const hasFailed = gate.reached > 0 || gate.notRuledOut.length > 0;
  // What a broken scan found is enough to fail a build, but never to pass one.
  const unusable = noScans.filter(({ hasFindings }) => !(hasFindings && hasFailed));
  if (unusable.length > 0)
    return {
      hasFailed,
      refusal: `--fail-on cannot judge ${unusable.map(({ filename }) => filename).join(', ')}.`,
    };
  if (intel.stale && !allowStale)
    return {
      hasFailed,
      refusal: '--fail-on cannot be trusted with empty or stale intelligence. Sync, or add --allow-stale.',
    };
  return { hasFailed };
}
