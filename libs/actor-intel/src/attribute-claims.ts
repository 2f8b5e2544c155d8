import { distinct } from '@trisage/collections';
import type { UseClaim } from './knowledge';
import { NameIndex } from './name-index';
import { distinctNames, nameKey } from './names';
import { canonical, sortedTexts } from './ordering';
import { nameAnchor, type Profile, refAnchor } from './profile';

export interface Attribution {
  /** The catalogues' actors, and then those that only claims name. */
  profiles: Profile[];
  attributed: { claim: UseClaim; profile: Profile }[];
  ambiguous: UseClaim[];
}

/** Finds the actor of each claim. A name that no catalogue knows becomes an actor of its own. */
export function attributeClaims(catalogued: readonly Profile[], claims: readonly UseClaim[]): Attribution {
  const profiles = catalogued.map((profile) => ({ ...profile }));
  const byAnchor = new Map(profiles.flatMap((profile) => profile.anchors.map((anchor) => [anchor, profile])));
  const index = new NameIndex(profiles);
  const result: Attribution = { profiles, attributed: [], ambiguous: [] };

  function byName(claim: UseClaim): Profile | null {
    const found = index.find(claim.actor);
    const profile = found.all.length > 0 ? found.one : createProfile(claim);
    if (profile) profile.anchors = distinct([...profile.anchors, nameAnchor(nameKey(claim.actor))]);
    return profile;
  }

  function createProfile({ actor, actorAliases = [] }: UseClaim): Profile {
    // A passing mention must not make another actor's name ambiguous.
    const aliases = distinctNames(actorAliases).filter((alias) => index.find(alias).all.length === 0);
    const profile: Profile = {
      name: actor,
      aliases,
      country: null,
      sources: [],
      techniques: [],
      anchors: [],
    };
    profiles.push(profile);
    index.add(profile);
    return profile;
  }

  for (const claim of canonical(claims, claimKey)) {
    if (!nameKey(claim.actor)) continue;
    const profile =
      (claim.actorRef && byAnchor.get(refAnchor(claim.source, claim.actorRef))) || byName(claim);
    if (profile) {
      profile.sources = sortedTexts([...profile.sources, claim.source]);
      result.attributed.push({ claim, profile });
    } else {
      result.ambiguous.push(claim);
    }
  }
  return result;
}

/** Claims that give aliases come first, so that a later claim under such an alias finds its actor. */
function claimKey(claim: UseClaim): unknown[] {
  const { actor, actorAliases, actorRef, cveId, source, basis, evidence, url } = claim;
  return [!actorAliases?.length, actor, actorAliases, actorRef, cveId, source, basis, evidence, url];
}
