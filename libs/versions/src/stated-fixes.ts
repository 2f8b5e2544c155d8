import { compareVersions, sortKeyOf } from './compare';
import { type Constraint, parseConstraints } from './constraints';
import type { VersionScheme } from './schemes/registry';
import { splitRelease } from './schemes/split';

const UPPER_BOUNDS = ['<', '<=', '!='];
const LOWER_BOUNDS = ['>', '>='];

function numbersOf(version: string): string[] {
  return splitRelease(version)[0].split('.');
}

/** The numbers that all versions of a range such as `~> 5.2.4` start with; null for other constraints. */
function branchOf({ operator, version }: Constraint): string[] | null {
  const numbers = numbersOf(version);
  if (operator === '~>' || operator === '~=') return numbers.slice(0, Math.max(1, numbers.length - 1));
  if (operator === '~') return numbers.slice(0, 2);
  if (operator === '^')
    return numbers.slice(0, numbers.findIndex((number) => number !== '0') + 1 || undefined);
  return null;
}

/** Whether the two are one range, as in `~> 5.2.4, >= 5.2.4.3`, where 5.2.4 is not fixed. */
function narrows(bound: Constraint, range: Constraint): boolean {
  const numbers = numbersOf(bound.version);
  return (
    LOWER_BOUNDS.includes(bound.operator) &&
    (branchOf(range)?.every((number, index) => number === (numbers[index] ?? '0')) ?? false)
  );
}

/** Trivy joins an advisory's ranges with the same comma that joins the constraints of one range. */
function lowerBoundsOf(constraints: readonly Constraint[], scheme: VersionScheme): Constraint[] {
  const bounds: Constraint[] = [];
  let unpaired: Constraint | undefined;
  for (const constraint of constraints) {
    if (UPPER_BOUNDS.includes(constraint.operator)) {
      unpaired = undefined;
    } else if (unpaired && (narrows(constraint, unpaired) || narrows(unpaired, constraint))) {
      const order = compareVersions(constraint.version, unpaired.version, scheme);
      if (order > 0 || (order === 0 && constraint.operator === '>')) bounds[bounds.length - 1] = constraint;
      unpaired = undefined;
    } else {
      bounds.push(constraint);
      unpaired = constraint;
    }
  }
  return bounds;
}

/** Not a wildcard, a commit's hash, or the 0 by which advisories say that no version was affected. */
function isPlainVersion(version: string): boolean {
  return /^[\w.+~^:!()-]+$/.test(version) && !/\.x(?:\.|$)|^[\da-f]{40}$|^0$/i.test(version);
}

/** The first fixed version of each branch that the text names. `> 1.2` names none. */
export function statedFixes(stated: string, scheme: VersionScheme): string[] {
  return parseConstraints(stated).flatMap((constraints) => {
    const excluded = new Set(
      constraints
        .filter(({ operator }) => operator === '!=')
        .map(({ version }) => sortKeyOf(version, scheme)),
    );
    return (
      lowerBoundsOf(constraints, scheme)
        .filter(({ operator }) => operator !== '>')
        // "1.2+" means 1.2 or later, and a full stop may end the sentence.
        .map(({ version }) => version.replace(/[+.]$/, ''))
        .filter((version) => isPlainVersion(version) && !excluded.has(sortKeyOf(version, scheme)))
    );
  });
}
