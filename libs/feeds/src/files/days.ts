import { type Day, isDay } from '@trisage/cve-model';
import { asText, InputError } from '@trisage/text-streams';
import { quoted } from './tally';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const DAY_IN_NAME = /(?<!\d)(20\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)/g;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:$|[T ])/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?:$|[T ,])/;
const DAY_THEN_MONTH_NAME = /^(\d\d?)[- ]([a-z]{3})[a-z]*\.?,?[- ](\d{4})(?!\d)/i;
const MONTH_NAME_THEN_DAY = /^([a-z]{3})[a-z]*\.? (\d\d?),? (\d{4})(?!\d)/i;

/** The day in a file's own name; the folders above it do not count. */
export function dayInName(name: string): Day | null {
  const baseName = name.split(/[/\\]/).at(-1) ?? '';
  const days = [...baseName.matchAll(DAY_IN_NAME)].map(([, year, , month, day]) => toDay(year, month, day));
  return days.find((day) => day !== null) ?? null;
}

/** Reads a day as publishers and spreadsheets write it, and refuses one that could be two days. */
export function parseDay(value: unknown): Day | null {
  const text = asText(value) ?? '';
  let match = YEAR_FIRST.exec(text);
  if (match) return toDay(match[1], match[2], match[3]);
  if ((match = DAY_THEN_MONTH_NAME.exec(text))) return toDay(match[3], monthNumber(match[2]), match[1]);
  if ((match = MONTH_NAME_THEN_DAY.exec(text))) return toDay(match[3], monthNumber(match[1]), match[2]);

  const [, first, separator, second, year] = YEAR_LAST.exec(text) ?? [];
  const dayFirst = toDay(year, second, first);
  // Nobody puts the month first between dots.
  const monthFirst = separator === '.' ? null : toDay(year, first, second);
  if (dayFirst && monthFirst && dayFirst !== monthFirst) {
    throw new InputError(
      `the date ${quoted(text)} could be ${monthFirst} or ${dayFirst}; write dates as YYYY-MM-DD`,
    );
  }
  return dayFirst ?? monthFirst;
}

export function notADay(field: string, value: unknown): string {
  return `${field} should be a date written as YYYY-MM-DD, but is ${quoted(value ?? undefined)}`;
}

export function latestOf(days: (Day | null)[]): Day | null {
  return days.reduce((latest, day) => (day && (!latest || day > latest) ? day : latest), null);
}

function monthNumber(name = ''): string {
  return String(MONTHS.indexOf(name.toLowerCase()) + 1);
}

function toDay(year = '', month = '', day = ''): Day | null {
  const text = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return isDay(text) ? text : null;
}
