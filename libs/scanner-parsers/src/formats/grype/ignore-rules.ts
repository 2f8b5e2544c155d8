import { asObject, asObjects, asTexts, at, type JsonObject } from '@trisage/text-streams';
import type { StatedSuppression } from '../../common/report-suppression';
import { label } from '../../common/texts';

/** The ignore rule or VEX statement that suppressed the match. Null if it was only filtered out. */
export function suppressionOf(ignoredMatch: unknown): StatedSuppression | null {
  const rules = asObjects(at(ignoredMatch, 'appliedIgnoreRules'));
  const vex = rules.find((rule) => label(rule['vex-status']));
  if (vex) {
    const justification = vex['vex-justification'];
    const called = `${label(vex['vex-status'])?.replaceAll('_', ' ')} (VEX)`;
    return { called, state: 'dismissed', justification, reason: label(vex['reason']) ?? justification };
  }
  const reason = asTexts(rules.map((rule) => rule['reason']))[0];
  const isFiltered = rules.length > 0 && rules.every((rule) => isFixStateFilter(rule) || isBuiltIn(rule));
  return reason === undefined && isFiltered ? null : { called: 'ignored', reason };
}

/** The fix states that these rules filter out, whatever the flaw and the package. */
export function filteredFixStates(rules: unknown): string[] {
  return asTexts(
    asObjects(rules)
      .filter(isFixStateFilter)
      .map((rule) => rule['fix-state']),
  );
}

/** Grype itself ignores the kernel's flaws in packages that hold only its headers. */
export function isBuiltIn(rule: JsonObject): boolean {
  return (
    rule['match-type'] === 'exact-indirect-match' &&
    label(at(rule, 'package', 'upstream-name')) !== null &&
    label(rule['vulnerability']) === null
  );
}

function isFixStateFilter(rule: JsonObject): boolean {
  const others = [rule['vulnerability'], rule['reason'], ...Object.values(asObject(rule['package']) ?? {})];
  return label(rule['fix-state']) !== null && asTexts(others).length === 0;
}
