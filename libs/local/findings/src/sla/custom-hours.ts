import { invalid } from '@trisage/server/platform';
import { asObject } from '@trisage/text-streams';
import { BANDS, type CustomHours, SLA_RATINGS } from '@trisage/tris-scoring';

const MOST_HOURS = 10 * 365 * 24;
const KEY_SETS = [BANDS, SLA_RATINGS];

export const HOURS_SCHEMA = {
  type: 'object' as const,
  description: `For the policy custom: the hours for each of ${BANDS.join(', ')}, or for each of ${SLA_RATINGS.join(', ')}.`,
  additionalProperties: { type: 'integer' as const, minimum: 1, maximum: MOST_HOURS },
};

/** All of the bands or all of the ratings, in any letter case. A missing one would silently get no deadline. */
export function readHours(value: unknown, place: string): CustomHours {
  const entries = Object.entries(asObject(value) ?? {});
  const given = new Map(entries.map(([key, hours]) => [key.toLowerCase(), hours]));
  const keys = KEY_SETS.find(
    (set) => set.length === entries.length && set.every((key) => given.has(key.toLowerCase())),
  );
  if (!keys)
    throw invalid(
      place,
      `${place} must give the hours for each of ${BANDS.join(', ')}, or for each of ${SLA_RATINGS.join(', ')}.`,
    );
  let least = 1;
  const read = keys.map((key) => {
    const [field, hours] = [`${place}.${key}`, given.get(key.toLowerCase())];
    if (typeof hours !== 'number' || !Number.isInteger(hours) || hours < 1 || hours > MOST_HOURS)
      throw invalid(field, `${field} must be a whole number of hours from 1 to ${MOST_HOURS}.`);
    if (hours < least) throw invalid(field, `${field} must not be less time than a more urgent finding has.`);
    least = hours;
    return [key, hours];
  });
  return Object.fromEntries(read) as CustomHours;
}
