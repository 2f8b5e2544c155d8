import { type AssetContext, CONTEXT_FIELDS, parseContext } from '@trisage/tris-scoring';
import { type Command, Option } from 'commander';

const FIELDS = Object.entries(CONTEXT_FIELDS).map(([field, values]) => {
  const flag = field.replaceAll('_', '-');
  return {
    field,
    flag,
    values,
    isSwitch: typeof values[0] === 'boolean',
    key: new Option(`--${flag}`).attributeName(),
  };
});

const YES = /^(true|yes|1)$/i;
const NO = /^(false|no|0)$/i;

/** One flag for each field of an asset's context. */
export function addContextFlags(command: Command): void {
  command.optionsGroup('Asset context:');
  for (const { flag, values, isSwitch } of FIELDS) {
    if (!isSwitch) command.option(`--${flag} <value>`, values.join(', '));
    else command.option(`--${flag}`, `or --no-${flag}`).addOption(new Option(`--no-${flag}`).hideHelp());
  }
}

/**
 * Rewrites `--reachable=false`, `--reachable no` and the APIs' `--internet_facing` as the flags above.
 * An optional value would not do: it would take the file name in `--internet-facing scan.nessus`.
 */
export function withPlainContextFlags(given: readonly string[]): string[] {
  const rest = [...given];
  const result: string[] = [];
  for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
    if (argument === '--') return [...result, argument, ...rest];
    const [, name = '', inline] = /^--([\w-]+)(?:=(.*))?$/s.exec(argument) ?? [];
    const known = FIELDS.find(({ flag }) => flag === name.replaceAll('_', '-'));
    const isAnswer = (text = ''): boolean => YES.test(text) || NO.test(text);
    const value = inline ?? (known?.isSwitch && isAnswer(rest[0]) ? rest.shift() : undefined);
    if (!known) result.push(argument);
    else if (value === undefined) result.push(`--${known.flag}`);
    else if (!known.isSwitch) result.push(`--${known.flag}=${value}`);
    else if (isAnswer(value)) result.push(`--${NO.test(value) ? 'no-' : ''}${known.flag}`);
    else throw new Error(`--${known.flag} takes true or false, not "${value}".`);
  }
  return result;
}

export function contextFromFlags(flags: object): AssetContext {
  const given = flags as Record<string, unknown>;
  const parsed = parseContext(Object.fromEntries(FIELDS.map(({ field, key }) => [field, given[key]])));
  if (!parsed.ok)
    throw new Error(`--${parsed.detail.replace(parsed.field, parsed.field.replaceAll('_', '-'))}.`);
  return parsed.context;
}
