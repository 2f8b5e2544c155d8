import { memoize } from '@trisage/collections';
import { asObject, asObjects, asText, at } from '@trisage/text-streams';
import { schemeOf, sortKeyOf } from '@trisage/versions';

const EVENT_TYPES = ['introduced', 'fixed', 'last_affected', 'limit'] as const;

/** Its events, in the order of their versions. */
export type Range = [type: (typeof EVENT_TYPES)[number], version: string][];

export const versionKeyOf = memoize((ecosystem: string, version: string) =>
  sortKeyOf(version, schemeOf(ecosystem)),
);

/** `0` comes before every version, pre-releases of zero included. */
function keyOf(ecosystem: string, [type, version]: Range[number]): string {
  return version === '0' && type !== 'last_affected' ? '' : versionKeyOf(ecosystem, version);
}

/** Null for a range that is malformed. */
export function readRange(value: unknown, ecosystem: string): Range | null {
  const events: Range = [];
  for (const event of asObjects(at(value, 'events'))) {
    const types = EVENT_TYPES.filter((type) => event[type] !== undefined);
    if (types.length === 0) return null;
    for (const type of types) {
      const version = asText(event[type]);
      if (version === null) return null;
      if (version !== '*' || type !== 'limit') events.push([type, version]);
    }
  }
  if (!asObject(value) || !events.some(([type]) => type === 'introduced')) return null;
  if (events.length <= 2 && events[0]?.[1] === '0') return events;
  const keyed = events.map((event) => ({ event, key: keyOf(ecosystem, event) }));
  keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
  // Where a start and an end share a version, they go in the order in which starts and ends alternate.
  const starts = (at: number): boolean => keyed[at]?.event[0] === 'introduced';
  for (let at = 0; at < keyed.length - 1; at++)
    if (keyed[at]?.key === keyed[at + 1]?.key && starts(at) === starts(at - 1))
      keyed.splice(at, 2, ...keyed.slice(at, at + 2).reverse());
  return keyed.map(({ event }) => event);
}

/** Null if the version lies outside the range. Otherwise the version that ends its stretch, if that is a fix. */
export function placeInRange(
  range: Range,
  ecosystem: string,
  version: string,
): { fixedIn: string | null } | null {
  const key = versionKeyOf(ecosystem, version);
  const limits = range.filter(([type]) => type === 'limit');
  if (limits.length > 0 && limits.every((limit) => key >= keyOf(ecosystem, limit))) return null;
  let isAffected = false;
  for (const event of range) {
    const [type, bound] = event;
    const boundKey = keyOf(ecosystem, event);
    if (type === 'introduced') isAffected ||= key >= boundKey;
    else if (type === 'limit') continue;
    else if (type === 'fixed' ? key >= boundKey : key > boundKey) isAffected = false;
    else if (isAffected) return { fixedIn: type === 'fixed' ? bound : null };
  }
  return isAffected ? { fixedIn: null } : null;
}
