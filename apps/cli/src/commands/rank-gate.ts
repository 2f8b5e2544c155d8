import type { Gate, Ranking } from '@trisage/local/ranking';
import { EXIT } from '../exit-codes';
import { describeDoubts } from '../output/ranking-notes';
import { tell } from '../output/terminal';

/** Sets the exit code, or throws when the gate has nothing to judge by. */
export function enforceGate(gate: Gate, { intel, noScans }: Ranking, allowStale = false): void {
  const hasFailed = gate.reached > 0 || gate.notRuledOut.length > 0;
  // What a broken scan found is enough to fail a build, but never to pass one.
  const unusable = noScans.filter(({ hasFindings }) => !(hasFindings && hasFailed));
  if (unusable.length > 0)
    throw new Error(`--fail-on cannot judge ${unusable.map(({ filename }) => filename).join(', ')}.`);
  if (intel.stale && !allowStale)
    throw new Error(
      '--fail-on cannot be trusted with empty or stale intelligence. Sync, or add --allow-stale.',
    );
  if (gate.notRuledOut.length > 0) tell(describeDoubts(gate));
  if (hasFailed) process.exitCode = EXIT.findingReachedBand;
}
