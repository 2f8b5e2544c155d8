import type { AssetSettings } from '../assets/asset';
import type { Finding } from '../findings/finding';
import { type KnownFinding, knownFindingOf, recognise } from '../findings/known-findings';
import type { Decision } from './decision';

export interface KnownDecision extends KnownFinding {
  decision: Decision;
}

export interface KnownAsset extends AssetSettings {
  decisions: KnownDecision[];
}

export function knownDecisionOf(finding: Finding): KnownDecision | null {
  const { decision } = finding.handling;
  return decision && { ...knownFindingOf(finding), decision };
}

/** The stored decision for each of an asset's findings. */
export function decisionsFor<Draft extends Pick<Finding, 'history' | 'details'>>(
  drafts: readonly Draft[],
  known: readonly KnownDecision[],
): Map<Draft, Decision | null> {
  return new Map([...recognise(drafts, known)].map(([draft, one]) => [draft, one?.decision ?? null]));
}
