import { asText } from '@trisage/text-streams';
import type { ScannerFinding, Suppression } from '../types';
import { evidenceOf } from './evidence';
import type { Justification } from './justifications';
import { label } from './texts';

/** How a report suppresses a finding, in the report's own terms. */
export interface StatedSuppression {
  /** The report's term for it, such as `ignored (.trivyignore)`. */
  called: string;
  /** Free text by a person. */
  reason?: unknown;
  /** By default, it is dismissed only if its reason starts by calling it no flaw. */
  state?: Suppression['state'];
  justification?: unknown;
}

const NO_FLAW = /^\W{0,3}(?:distro )?(?:false[ _-]?positive|not[ _-](?:affected|vulnerable))/i;

/** OpenVEX's terms, each with CycloneDX's for the same. */
const JUSTIFICATION_TERMS: readonly (readonly [Justification, ...string[]])[] = [
  ['component_not_present', 'requires_dependency'],
  ['vulnerable_code_not_present', 'code_not_present'],
  ['vulnerable_code_not_in_execute_path', 'code_not_reachable'],
  ['vulnerable_code_cannot_be_controlled_by_adversary', 'requires_configuration', 'requires_environment'],
  [
    'inline_mitigations_already_exist',
    'protected_by_compiler',
    'protected_at_runtime',
    'protected_at_perimeter',
    'protected_by_mitigating_control',
  ],
];

export function withSuppression(finding: ScannerFinding, stated: StatedSuppression | null): ScannerFinding {
  if (stated === null) return finding;
  const reason = asText(stated.reason);
  const state = stated.state ?? (NO_FLAW.test(reason ?? '') ? 'dismissed' : 'accepted');
  const term = asText(stated.justification)?.toLowerCase() ?? '';
  const justification =
    state === 'dismissed' && JUSTIFICATION_TERMS.find((terms) => terms.includes(term))?.[0];
  // People explain why a secret is harmless by quoting it.
  const quotable = finding.kind === 'secret' ? null : evidenceOf(reason, '');
  const statement = label([stated.called, quotable].filter(Boolean).join(': ')) ?? state;
  return { ...finding, suppression: { state, statement, ...(justification && { justification }) } };
}
