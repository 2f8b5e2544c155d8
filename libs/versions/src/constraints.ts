/** One comparison, such as `>= 1.2`. A plain version has an empty operator. */
export interface Constraint {
  operator: string;
  version: string;
}

const INTERVAL = /(?<![\w)])([[(])([^[\](),]*)(?:,([^[\](),]*))?[\])](?!\w)/g;
const CONSTRAINT = /\s*(~>|~=|[<>!]=|={1,3}|[<>^~])?\s*([^\s<>=]+)/gy;

/** Maven's and NuGet's `[1.2,2.0)` as its lower bound. An aside in brackets is dropped. */
function lowerBoundOf(_interval: string, bracket: string, lower: string, upper: string | undefined): string {
  if (lower.trim() === '' || (bracket === '(' && upper === undefined)) return ' ';
  return `||${bracket === '[' ? '>=' : '>'}${lower}||`;
}

/** None if the text is prose, whose numbers need not be versions: "8 Update 291". */
function constraintsOf(text: string): Constraint[] {
  const matches = [...text.matchAll(CONSTRAINT)];
  const length = matches.reduce((sum, [whole]) => sum + whole.length, 0);
  const constraints = matches.map(([, operator = '', version = '']) => ({ operator, version }));
  return length === text.length && constraints.every(({ version }) => /^(?:v|go|r)?\d/i.test(version))
    ? constraints
    : [];
}

/** The alternatives in a text, each with the constraints that it lists. */
export function parseConstraints(stated: string): Constraint[][] {
  return stated
    .replace(/\s+/g, ' ')
    .replace(/ (?:or|and) (?:later|higher|newer|above|greater)\b/gi, '')
    .replaceAll(' - ', ' <=')
    .replace(/["']/g, '')
    .replace(INTERVAL, lowerBoundOf)
    .split(/[|/;]| or /i)
    .map((alternative) => alternative.split(/,| and /i).flatMap((item) => constraintsOf(item.trim())));
}
