import {
  CONFIDENCES,
  DETECTION_METHODS,
  DISTRO_RATINGS,
  FIX_STATES,
  FLAW_CATEGORIES,
} from '@trisage/cve-model';
import { CONTEXT_FIELDS } from './context';
import type { AssetContext, Signals } from './types';

interface Shape {
  accepts(value: unknown): boolean;
  /** Completes the sentence "It must be ...". */
  expected: string;
}

const DAY_START = /^\d{4}-\d\d-\d\d/;

const text: Shape = { accepts: (value) => typeof value === 'string', expected: 'text' };
const flag: Shape = { accepts: (value) => typeof value === 'boolean', expected: 'true or false' };
const day: Shape = {
  accepts: (value) => typeof value === 'string' && DAY_START.test(value),
  expected: 'a day, as YYYY-MM-DD',
};
const probability = numberUpTo(1);
const cvssScore = numberUpTo(10);

const SIGNALS = Object.entries({
  asOf: day,
  cveId: text,
  rejected: flag,
  publishedOn: day,
  cvss: object({ score: cvssScore }, { vector: text }),
  scanner: object(
    { severity: oneOf(['critical', 'high', 'medium', 'low', 'info']) },
    { cvssScore, cvssVector: text, isPerson: flag },
  ),
  detection: object(
    {},
    {
      category: oneOf(FLAW_CATEGORIES),
      method: oneOf(DETECTION_METHODS),
      confidence: oneOf(CONFIDENCES),
      distroRating: oneOf(DISTRO_RATINGS),
      fixState: oneOf(FIX_STATES),
      unrated: flag,
    },
  ),
  epss: object({ score: probability }, { day }),
  earlierEpss: object({ score: probability }, { day }),
  kev: object({ dateAdded: day }, { dueDate: day }),
  exploitedReports: listOf(object({ source: text, dateAdded: day })),
  ssvcExploitation: oneOf(['none', 'poc', 'active']),
  exploit: object({ maturity: oneOf(['poc', 'template', 'weaponised']) }, { source: text }),
  actors: listOf(text),
  ransomware: flag,
  wormable: flag,
  chainRole: oneOf(['entry', 'escalation', 'other']),
} satisfies Record<keyof Signals, Shape>);

const CONTEXT = Object.entries(CONTEXT_FIELDS).map(([name, values]): [string, Shape] => [
  name,
  oneOf(values),
]);

/** Throws a TypeError that names the field. Unknown fields are left alone, since a newer server may send more. */
export function checkInput(signals: Signals, context: AssetContext): void {
  checkFields('signals', signals, SIGNALS);
  checkFields('context', context, CONTEXT);
}

function checkFields(name: string, given: unknown, shapes: readonly [string, Shape][]): void {
  if (!isObject(given)) throw new TypeError(`${name} must be an object.`);
  for (const [field, { accepts, expected }] of shapes) {
    const value = given[field];
    if (value != null && !accepts(value)) throw new TypeError(`${name}.${field} must be ${expected}.`);
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function numberUpTo(most: number): Shape {
  return {
    accepts: (value) => typeof value === 'number' && value >= 0 && value <= most,
    expected: `a number from 0 to ${most}`,
  };
}

function oneOf(values: readonly unknown[]): Shape {
  return { accepts: (value) => values.includes(value), expected: `one of ${values.join(', ')}` };
}

function listOf(item: Shape): Shape {
  return {
    accepts: (value) => Array.isArray(value) && value.every(item.accepts),
    expected: `a list in which each item is ${item.expected}`,
  };
}

function object(required: Record<string, Shape>, optional: Record<string, Shape> = {}): Shape {
  const [needed, allowed] = [Object.entries(required), Object.entries(optional)];
  const fields = [
    ...needed.map(([name, { expected }]) => `${name} (${expected})`),
    ...allowed.map(([name, { expected }]) => `optionally ${name} (${expected})`),
  ];
  return {
    accepts: (value) =>
      isObject(value) &&
      needed.every(([name, shape]) => shape.accepts(value[name])) &&
      allowed.every(([name, shape]) => value[name] == null || shape.accepts(value[name])),
    expected: `an object with ${fields.join(', ')}`,
  };
}
