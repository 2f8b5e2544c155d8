import type { Gate, NoScan, Ranking } from '@trisage/local/ranking';
import { EXIT } from '../exit-codes';
import { count, tell } from '../output/terminal';

const MOST_NAMED = 5;

export function describeNoScan({ filename, reason }: NoScan): string {
  return `${filename} is not a finished scan: ${reason}.`;
}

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

function describeDoubts({ failOn, notRuledOut }: Gate): string {
  const named = notRuledOut.slice(0, MOST_NAMED).map(({ id, asset }) => `${id} on ${asset}`);
  const rest = notRuledOut.length - named.length;
  return (
    `--fail-on counts ${count(notRuledOut.length, 'critical or unrated finding')} as reaching ${failOn}, ` +
    `which cannot be ruled out without KEV and EPSS data on the CVE: ` +
    `${named.join(', ')}${rest > 0 ? ` and ${rest.toLocaleString('en')} more` : ''}.`
  );
}
