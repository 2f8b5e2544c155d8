import type { Gate, Ranking } from '@trisage/local/ranking';
import { EXIT } from '../exit-codes';
import { verdictOf } from '../output/gate-verdict';
import { describeDoubts } from '../output/ranking-notes';
import { tell } from '../output/terminal';

/** Sets the exit code, or throws when the gate has nothing to judge by. */
export function enforceGate(gate: Gate, ranking: Ranking, allowStale = false): void {
  const { hasFailed, refusal } = verdictOf(gate, ranking, allowStale);
  if (refusal) throw new Error(refusal);
  if (gate.notRuledOut.length > 0) tell(describeDoubts(gate));
  if (hasFailed) process.exitCode = EXIT.findingReachedBand;
}
