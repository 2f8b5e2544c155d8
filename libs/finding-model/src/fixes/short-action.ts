export const LONGEST_ACTION = 110;
const LONGEST_INSTRUCTION = 85;

const POLITE_PREFIX =
  /^(?:- |if [^,.]{1,80}, |(?:please|you (?:should|can|must)|it is (?:\w+ )?recommended to|(?:customers|users) are advised to|we recommend (?:to|that you)|immediately|either) )+/i;
const IMPERATIVE =
  /^(?:add|apply|block|change|comment out|configure|define|delete|deploy|disable|drop|edit|enable|enforce|ensure|filter|implement|install|limit|make sure|migrate|move|place|protect|reconfigure|remove|rename|replace|require|restrict|return|revoke|rotate|run|secure|set|specify|stop|switch|turn|uninstall|update|upgrade|use|patch|fix|harden|reinstall|renew|regenerate|purchase|validate|saniti[sz]e|encode|escape|encrypt|redirect|close|hide|prevent|suppress|deny|rebuild|increase|reduce|reset|lock|deactivate|activate|create|generate)\b/i;
const END_OF_CLAUSE =
  /(?<!\b(?:e\.g|i\.e|etc))[.;:](?: |$)|,? (?:if|unless|so that|in order to|to (?:prevent|avoid|achieve|ensure|resolve|fix)|as soon as|whenever|where possible)\b|, which\b| \(| with the | as (?:documented|described) in\b| using the (?:following )?command|, or /i;
/** Words that point at something that only the title names. */
const VAGUE =
  /\b(?:th(?:is|ese|ose)|them|it|such|affected|listed|reported|following|appropriate|vendor|newer|associated|your web server to|the (?:password|patch|service|secret|software))\b/i;

/** An audit's check is named for what it wants. */
export function isInstruction(title: string): boolean {
  return /^(?:Ensure|Do not|Prevent|Restrict|Avoid) /.test(title);
}

export function clipped(text: string, most: number): string {
  if (text.length <= most) return text;
  const cut = text.slice(0, most - 1);
  return `${cut.slice(0, Math.max(cut.lastIndexOf(' '), most / 2)).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** A solution's first instruction, if it is short. It names the flaw where it would not be understood alone. */
export function instructionIn(solution: string, flaw: string): string | null {
  const text = solution
    .slice(0, 300)
    .replace(POLITE_PREFIX, '')
    .replace(/ \([^()]*\)/g, '');
  const clause = text.split(END_OF_CLAUSE)[0]?.replace(/[ ,]+$/, '') ?? '';
  const isWhole = clause.includes(' ') && !/\b(?:to|of|the|that|following|and|or)$/.test(clause);
  if (!IMPERATIVE.test(clause) || !isWhole || clause.length > LONGEST_INSTRUCTION) return null;
  const instruction = `${clause.charAt(0).toUpperCase()}${clause.slice(1)}`;
  const [, ...objects] = clause.toLowerCase().split(' ');
  const isBare =
    objects.length < 3 && !objects.some((word) => word.length > 2 && flaw.toLowerCase().includes(word));
  if (!VAGUE.test(clause) && !isBare) return instruction;
  const explained = `${instruction}: ${flaw}`;
  return explained.length <= LONGEST_ACTION ? explained : null;
}
