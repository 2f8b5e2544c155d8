import { type SourceActor, SOURCES, type UseClaim } from '@trisage/actor-intel';
import { asNumber, asObject, asText, asTexts, type JsonObject } from '@trisage/text-streams';
import { dayInName } from '../files/days';
import { isJsonWith } from '../files/feed-text';
import { readJsonList } from '../files/json-records';
import { InvalidRecord } from '../files/tally';
import { knowledgeReader } from '../knowledge/knowledge-reader';
import { sentencesWithCves, statedUses, webLink } from '../knowledge/prose';

const VERSION_DIGITS = 10;

/** Reads the threat-actor cluster of the MISP galaxy. */
export const readMispActors = knowledgeReader({
  fileName: 'MISP threat-actor cluster',
  detect: (head) => isJsonWith(head, /"type"\s*:\s*"threat-actor"/, /"values"\s*:\s*\[/),
  async parse(text, tally, file) {
    const actors: SourceActor[] = [];
    const claims: UseClaim[] = [];
    const header = await readJsonList(text, 'values', (value, place) => {
      const entry = tally.take(place, () => toEntry(asObject(value) ?? {}));
      if (!entry) return;
      actors.push(entry.actor);
      claims.push(...entry.claims);
    });
    tally.assertSomeUsed('MISP actor');
    const version = asNumber(header['version'])?.toString().padStart(VERSION_DIGITS, '0') ?? null;
    const day = dayInName(file.name);
    return [{ key: 'threat-actor', version, day, entries: actors.length, knowledge: { actors, claims } }];
  },
});

function toEntry(value: JsonObject): { actor: SourceActor; claims: UseClaim[] } | null {
  if (value['revoked'] === true) return null;
  const [name, ref] = [asText(value['value']), asText(value['uuid'])];
  if (!name || !ref) throw new InvalidRecord('the actor has no name or no uuid');
  const meta = asObject(value['meta']) ?? {};
  const references = asTexts(meta['refs']).flatMap((text) => webLink(text) ?? []);
  const source = SOURCES.misp;
  return {
    actor: {
      source,
      ref,
      name,
      aliases: asTexts(meta['synonyms']),
      country: asTexts(meta['country'])[0] ?? null,
      techniques: [],
    },
    claims: statedUses(sentencesWithCves(asText(value['description']))).map((use) => ({
      source,
      basis: 'description',
      actor: name,
      actorRef: ref,
      ...use,
      // The references are the whole entry's, so one that names the CVE is the likeliest to bear it out.
      url: references.find((url) => url.toUpperCase().includes(use.cveId)) ?? references[0] ?? null,
    })),
  };
}
