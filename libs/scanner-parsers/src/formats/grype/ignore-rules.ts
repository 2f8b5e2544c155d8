import { asObject, asObjects, asTexts, at, type JsonObject } from '@trisage/text-streams';
import type { Verdict } from '../../common/report-suppression';
import { label } from '../../common/texts';

/** Somebody's word on the match. Null if only a filter took it out. */
export function verdictOf(ignoredMatch: unknown): Verdict | null {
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
