import { type Day, isDay } from '@trisage/cve-model';
import { asText, InputError, parseDate, quoted } from '@trisage/text-streams';
import { baseNameOf } from './feed-files';
import { InvalidRecord } from './tally';

const DAY_IN_NAME = /(?<!\d)(20\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)/g;

/** The day in a file's own name; the folders above it do not count. */
export function dayInName(name: string): Day | null {
  const days = [...baseNameOf(name).matchAll(DAY_IN_NAME)].map(
    ([, year, , month, day]) => `${year}-${month}-${day}`,
  );
  return days.find(isDay) ?? null;
}

/** Reads a day as publishers and spreadsheets write it, and refuses one that could be two days. */
export function parseDay(value: unknown): Day | null {
  const text = asText(value) ?? '';
  // Feeds go back to the last century, so a year of two digits is not enough.
  if (!/\d{4}/.test(text)) return null;
  const dayFirst = parseDate(text, 'day-first');
  // Nobody puts the month first between dots.
  const monthFirst = /^\d+[/-]/.test(text) ? parseDate(text, 'month-first') : null;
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

export function requireDay(field: string, value: unknown): Day {
  const day = parseDay(value);
  if (!day) throw new InvalidRecord(notADay(field, value));
  return day;
}
