import type { Advisory } from '../../common/package-finding';
import { asCvssScore, statedSeverity } from '../../common/ratings';
import type { Severity } from '../../types';
import { labelled } from './package';
import type { SarifResult } from './result';
import type { SarifRule } from './rules';

const LEVELS = new Map<string, Severity>([
  ['error', 'high'],
  ['warning', 'medium'],
  ['note', 'low'],
  ['none', 'info'],
]);

/** The security severity before the level, and for each the result's before its rule's. */
export function ratingOf(
  result: SarifResult,
  rule: SarifRule,
): Pick<Advisory, 'severity' | 'cvssScore' | 'unrated'> {
  const stated = [result.securitySeverity, rule.securitySeverity].find((rating) => statedSeverity(rating));
  const level = (result.level ?? rule.level)?.toLowerCase() ?? '';
  const severity = statedSeverity(stated) ?? LEVELS.get(level) ?? statedSeverity(level) ?? 'medium';
  // Trivy and Grype write a score of 0 for what nobody has rated, and say so in a tag or a line of text.
  const words = [
    ...rule.tags,
    labelled(result.message, 'Severity'),
    labelled(rule.help, 'Severity'),
    result.securitySeverity,
    rule.securitySeverity,
  ];
  const unrated = severity === 'info' && words.some((word) => word?.toLowerCase() === 'unknown');
  return { severity, cvssScore: unrated ? null : asCvssScore(stated), unrated };
}
