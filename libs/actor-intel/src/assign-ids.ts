import { compareText } from '@trisage/collections';
import { slugOf } from './names';
import type { Profile } from './profile';

export interface Identities {
  idOf: Map<Profile, string>;
  /** Ids that a merge retired, with the actor that each now leads to. */
  retired: Map<string, Profile>;
  /** By anchor. Ids of actors that have gone stay, so that none is ever given to another. */
  ids: Record<string, string>;
}

export function assignIds(profiles: readonly Profile[], earlier: Record<string, string>): Identities {
  const idOf = inheritedIds(profiles, earlier);
  const reserved = new Set(Object.values(earlier));
  for (const profile of profiles) {
    if (!idOf.has(profile)) idOf.set(profile, reserveId(slugOf(profile.name), reserved));
  }

  const inUse = new Set(idOf.values());
  const ids = new Map(Object.entries(earlier));
  const retired = new Map<string, Profile>();
  for (const [profile, id] of idOf) {
    for (const anchor of profile.anchors) {
      const old = earlier[anchor];
      if (old && !inUse.has(old)) retired.set(old, profile);
      else ids.set(anchor, id);
    }
    ids.set(currentMark(id), id);
  }
  for (const id of retired.keys()) ids.delete(currentMark(id));
  return { idOf, retired, ids: Object.fromEntries([...ids].sort(([a], [b]) => compareText(a, b))) };
}

/** An id in use beats one that a merge retired; then a catalogue's id beats a name. */
function inheritedIds(profiles: readonly Profile[], earlier: Record<string, string>): Map<Profile, string> {
  const candidates = profiles.flatMap((profile) =>
    profile.anchors.flatMap((anchor) => {
      const id = earlier[anchor];
      if (!id) return [];
      return {
        profile,
        id,
        rank: (currentMark(id) in earlier ? 0 : 2) + (anchor.startsWith('name:') ? 1 : 0),
      };
    }),
  );
  const idOf = new Map<Profile, string>();
  const taken = new Set<string>();
  for (const { profile, id } of candidates.sort((a, b) => a.rank - b.rank)) {
    if (idOf.has(profile) || taken.has(id)) continue;
    idOf.set(profile, id);
    taken.add(id);
  }
  return idOf;
}

function currentMark(id: string): string {
  return `id:${id}`;
}

function reserveId(slug: string, reserved: Set<string>): string {
  let id = slug;
  for (let suffix = 2; reserved.has(id); suffix++) id = `${slug}-${suffix}`;
  reserved.add(id);
  return id;
}
