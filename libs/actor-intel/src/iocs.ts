import type { IocEvent } from './knowledge';
import { canonical, sortedTexts } from './ordering';
import type { Ioc } from './types';

/** Every indicator, oldest event first. A tag that is unknown or ambiguous attributes nothing. */
export function iocsIn(events: readonly IocEvent[], actorIdOf: (name: string) => string | null): Ioc[] {
  const ordered = canonical(events, (e) => [e.day, e.uuid, e.source, e.title, e.tlp, e.actors, e.indicators]);
  return ordered.flatMap(({ source, uuid, title, day, tlp, actors, indicators }) => {
    const actorIds = sortedTexts(actors.flatMap((name) => actorIdOf(name) ?? []));
    const event = { actorIds, source, eventId: uuid, eventTitle: title, day, tlp };
    return indicators.map(({ type, value, toIds }) => ({ type, value, toIds, ...event }));
  });
}
