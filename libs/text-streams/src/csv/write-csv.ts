import { stringify } from 'csv-stringify/sync';

/** Excel's limit is 32,767. The rest of a longer cell would spill into the next row. */
const LONGEST_CELL = 32_000;
/** OWASP's list, and any of them after spaces, which some spreadsheets trim. */
const FORMULA_START = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** Rows that a spreadsheet opens as they are: no text runs as a formula, and numbers stay numbers. */
export function csvLines(rows: readonly (readonly unknown[])[], lineEnd: '\n' | '\r\n' = '\n'): string {
  // A spreadsheet that splits on semicolons would find a new cell, and a formula, after an unquoted one.
  return stringify(
    rows.map((row) => row.map(cellOf)),
    { record_delimiter: lineEnd, quoted_match: /[;\t\r\n]/ },
  );
}

function cellOf(value: unknown): string | number | null {
  if (value == null || typeof value === 'number') return value ?? null;
  const whole = Array.isArray(value)
    ? value.join(' ')
    : typeof value === 'object'
      ? JSON.stringify(value)
      : String(value);
  const text = (whole.length > LONGEST_CELL ? `${whole.slice(0, LONGEST_CELL)}…` : whole).replaceAll(
    '\0',
    '',
  );
  return FORMULA_START.test(text) ? `'${text}` : text;
}
