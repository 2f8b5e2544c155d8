import { parseTime } from '@trisage/text-streams';
import { detach } from '@trisage/text-streams';
import type { FixFacts } from '../types';

// Much quicker than the patterns below, and most output is about no Windows update.
const MAY_BE_ABOUT_PATCHES = /KB|egistry|DWORD|HKLM|HKEY_|File checked/;
const MAX_CHARS = 20_000;
const MAX_KBS = 8;

const ROLLUP = /missing one of the following rollup KBs/i;
const MISSING_KB =
  /^[ \t]*(?:- (?:KB)?|KB[ \t]*:[ \t]*)(\d{6,7})\b|\bKB(\d{6,7})(?= (?:or KB\d+ )?is not installed)/gm;
const NAMES_UPDATE = /\b(?:security|cumulative) update (?:KB)?\d{6}|\bset of patches\b/i;
const OLD_FILE = /has not been patched|is not installed|Vulnerable range|Should be|Fixed version/i;
const VULNERABLE_RANGE = /^Vulnerable range:[^\n]{0,60}?(\d+\.\d+\.\d+\.\d+)[ \t\r]*$/m;
const REGISTRY =
  /\bregistry (?:keys?|values?|settings?|entr(?:y|ies))\b|\bDWORD\b|\bHK(?:LM|EY_LOCAL_MACHINE)\\/i;
const NOT_SET =
  /\b(?:(?:key|value|setting|entr(?:y|ie))s? (?:is |are )?(?:missing|not (?:set|present|found|configured))|must be\s+(?:created|set)|needs? to be set|not been applied|required to enable)\b|^HK(?![^\n]{0,300}KB\d)[^\n]{0,300} is missing/im;
const ASKS_FOR_VALUE =
  /\bregistry (?:key|value|setting|entr(?:y|ie))s? (?:must|needs? to|ha(?:s|ve) to) be\b|\b(?:add|set|create|enable) (?:\w+ ){0,3}registry (?:key|value|setting|entr)/i;

/**
 * What a check's whole output says about a missing Windows update. The stored excerpt is too short to tell.
 * With no output, its `advice` (description and solution) shows only that it may need a registry value too.
 */
export function patchFactsIn(whole: string | null, advice: readonly (string | null)[] = []): FixFacts {
  if (whole === null) {
    const asks = advice.some((text) => text?.includes('egistry') && ASKS_FOR_VALUE.test(text));
    return asks && advice.some((text) => NAMES_UPDATE.test(text ?? ''))
      ? { needsRegistryValue: true, lacksUpdate: true }
      : {};
  }
  if (!MAY_BE_ABOUT_PATCHES.test(whole)) return {};
  const output = whole.slice(0, MAX_CHARS);
  const isRollup = ROLLUP.test(output);
  const kbs = [
    ...new Set([...output.matchAll(MISSING_KB)].map(([, listed, named]) => listed ?? named ?? '')),
  ];
  const build = VULNERABLE_RANGE.exec(output)?.[1];
  const needsRegistryValue = REGISTRY.test(output) && NOT_SET.test(output);
  return {
    ...(isRollup && { isRollup }),
    ...(kbs.length > 0 && { kbs: kbs.slice(0, MAX_KBS).map(detach) }),
    ...(build && { build: detach(build) }),
    ...(needsRegistryValue && { needsRegistryValue }),
    ...(needsRegistryValue && (isRollup || OLD_FILE.test(output)) && { lacksUpdate: true }),
  };
}

/** Most findings have none, and then get no field. */
export function withFixFacts(facts: FixFacts): { fixFacts?: FixFacts } {
  return Object.keys(facts).length === 0 ? {} : { fixFacts: facts };
}

/** Nothing for `N/A`, or for a date whose day and month could be in either order. */
export function patchReleaseOf(written: string | null): Pick<FixFacts, 'patchReleasedOn'> {
  const patchReleasedOn = parseTime(written)?.slice(0, 10);
  return patchReleasedOn ? { patchReleasedOn } : {};
}
