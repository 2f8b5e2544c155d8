import { asText } from '@trisage/text-streams';
import { parseWrittenTime } from '../../common/written-times';

// English, German, French, Spanish, Italian, Dutch and Portuguese.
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
const LOCAL_TIME = /^\S+ (\d\d?) (\S+) (\d{4}) (.+)$/;

/** ZAP writes the names of the day and month in its user's language. */
export function reportTime(value: unknown): string | null {
  const text = asText(value);
  const [, day, month = '', year, clock] = LOCAL_TIME.exec(text ?? '') ?? [];
  const number = MONTHS.findIndex((name) => name.test(month)) + 1;
  return parseWrittenTime(number > 0 ? `${year}-${number}-${day} ${clock}` : text);
}
