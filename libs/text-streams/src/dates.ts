import { asNumber } from './guards';

export type DayOrder = 'day-first' | 'month-first';

// ZAP writes the month in its user's language: English, German, French, Spanish, Italian, Dutch or Portuguese.
const MONTHS = [
  /^(?:jan|ene|gen)/i,
  /^f[eé][bv]/i,
  /^m(?:[aä]r|rz|rt)/i,
  /^a[pvb]r/i,
  /^m(?:a[yig]|ei)/i,
  /^(?:jun|juin|giu)/i,
  /^(?:jul|juil|lug)/i,
  /^a(?:ug|o[uû]|go)/i,
  /^se[pt]/i,
  /^o[cktu]t/i,
  /^nov/i,
  /^d[eéi][cz]/i,
];
const LAST_SECOND_OF_9999 = 253_402_300_799;
const MAX_TIME_CHARS = 80;

const NUMERIC_DAY = /^(?<first>\d\d?)[/.-](?<second>\d\d?)[/.-](?<year>\d{4}|\d\d)\b/;
const OTHER_DAYS = [
  /^(?<year>\d{4})[/.-](?<month>\d\d?)[/.-](?<day>\d\d?)/,
  /^(?:[a-z]{3,9},? )?(?<month>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})/i,
  /^(?:[^\s\d]+ )?(?<day>\d\d?)[ -](?<month>[^\s\d-]+)[ -](?<year>\d{4}|\d\d)\b/,
];
const C_TIME = /^\w{3} (\w{3} \d\d?) (\d\d:\d\d:\d\d(?: [A-Z]{3,4}(?:[+-][\d:]+)?)?) (\d{4})/;
const CLOCK = /^(?:,? (?:at )?|T)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([AP])M\b)?(.*)$/i;
const OFFSET = /([+-])(\d\d?):?(\d\d)?\)?$/;
// Names that stand for several zones, such as CST and IST, are left out and so taken as UTC.
const ZONES = new Map(
  Object.entries({
    ...{ EDT: '-04', EST: '-05', CDT: '-05', MDT: '-06', MST: '-07', PDT: '-07', PST: '-08' },
    ...{ CET: '+01', CEST: '+02', EET: '+02', EEST: '+03', JST: '+09', AEST: '+10', AEDT: '+11' },
  }),
);

const INSTANT =
  /^([1-9]\d{3}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|GMT|([+-]\d\d)(?::?(\d\d))?(?: [A-Z]+)?)?)?$/i;

/** Most times in a feed match this, which is much quicker than checking them with Date. */
const SURELY_EXISTS = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d/;

/** An ISO 8601 day or time, as UTC with milliseconds. No zone means UTC. Go's zero time (year 1) is null. */
export function asInstant(value: unknown): string | null {
  const match = typeof value === 'string' ? INSTANT.exec(value.trim()) : null;
  if (!match) return null;
  const [, day = '', clock = '00:00', seconds = '00', fraction = '', hours = '+00', minutes = '00'] = match;
  const local = `${day}T${clock}:${seconds}.${fraction.slice(0, 3).padEnd(3, '0')}`;
  if (hours === '+00' && minutes === '00' && SURELY_EXISTS.test(local)) return `${local}Z`;
  const time = new Date(`${local}${hours}:${minutes}`);
  // Date turns 30 February into 2 March.
  const dayExists = new Date(day).getUTCDate() === Number(day.slice(8));
  return dayExists && time.getUTCFullYear() <= 9999 ? time.toISOString() : null;
}

export function instantOfSeconds(value: unknown): string | null {
  const seconds = asNumber(value) ?? 0;
  return seconds > 0 && seconds <= LAST_SECOND_OF_9999 ? new Date(seconds * 1000).toISOString() : null;
}

/** The order that a date in digits proves: `22/09/2022` can only be day first. */
export function provenDayOrder(text: string): DayOrder | null {
  const { first, second } = NUMERIC_DAY.exec(text)?.groups ?? {};
  if (Number(first) > 12) return 'day-first';
  return Number(second) > 12 ? 'month-first' : null;
}

/** A time as scanners and spreadsheets write it, in UTC. `05/06/2024` is null unless `order` is given. */
export function parseTime(written: string | null, order: DayOrder | null = null): string | null {
  if (written === null || written.length > MAX_TIME_CHARS) return null;
  const exact = /^\d{10}$/.test(written) ? instantOfSeconds(written) : asInstant(written);
  if (exact) return exact;
  const text = written.replace(/\s+/g, ' ').trim().replace(C_TIME, '$1 $3 $2');
  const date = dateIn(text, order);
  const clock = date && clockIn(text.slice(date.length));
  return date && clock !== null ? asInstant(date.day + clock) : null;
}

/** The day as it is written, whatever time and zone follow it. */
export function parseDate(text: string, order: DayOrder): string | null {
  const date = dateIn(text, order);
  return date && /^(?:$|[T ,])/.test(text.slice(date.length)) && asInstant(date.day) ? date.day : null;
}

function dateIn(text: string, order: DayOrder | null): { day: string; length: number } | null {
  const match = [NUMERIC_DAY, ...OTHER_DAYS].map((pattern) => pattern.exec(text)).find(Boolean);
  if (!match?.groups) return null;
  const { first, second, year = '' } = match.groups;
  let { day, month = '' } = match.groups;
  if (first && second) {
    const known = provenDayOrder(text) ?? order;
    if (known === null && Number(first) !== Number(second)) return null;
    [day, month] = known === 'day-first' ? [first, second] : [second, first];
  }
  const monthNumber = Number(month) || MONTHS.findIndex((name) => name.test(month)) + 1;
  return { day: `${year.padStart(4, '20')}-${padded(monthNumber)}-${padded(day)}`, length: match[0].length };
}

function clockIn(text: string): string | null {
  if (text === '') return '';
  const [, hours, minutes, seconds, half, zone = ''] = CLOCK.exec(text) ?? [];
  if (hours === undefined) return null;
  const hour = half ? (Number(hours) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : hours;
  const [, sign, zoneHours, zoneMinutes] = OFFSET.exec(zone) ?? [];
  const offset = sign ? sign + padded(zoneHours) + padded(zoneMinutes) : ZONES.get(zone.trim());
  return `T${padded(hour)}:${minutes}:${padded(seconds)}${offset ?? 'Z'}`;
}

function padded(value: string | number = 0): string {
  return String(value).padStart(2, '0');
}
