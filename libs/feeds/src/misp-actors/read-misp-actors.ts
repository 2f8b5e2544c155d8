import { type SourceActor, SOURCES, type UseClaim } from '@trisage/actor-intel';
import { asNumber, asObject, asText, asTexts, type JsonPath, readJson } from '@trisage/text-streams';
import { dayInName } from '../files/days';
import { isJsonWith } from '../files/head';
import { OddRecord } from '../files/tally';
import { knowledgeReader } from '../knowledge/knowledge-reader';
import { sentencesWithCves, webLink } from '../knowledge/prose';
import { statedUses } from '../knowledge/stated-uses';

const VERSION_DIGITS = 10;

export function isMispActors(head: string): boolean {
  return isJsonWith(head, /"type"\s*:\s*"threat-actor"/, /"values"\s*:\s*\[/);
}

/** Reads the threat-actor cluster of the MISP galaxy. */
export const readMispActors = knowledgeReader({
  fileName: 'MISP threat-actor cluster',
  detect: isMispActors,
  async parse(text, tally, file) {
    const actors: SourceActor[] = [];
    const claims: UseClaim[] = [];
    let version: string | null = null;
    for await (const items of readJson(text, { open: isEnvelope })) {
      for (const { path, value, line } of items) {
        if (path[0] === 'version')
          version = asNumber(value)?.toString().padStart(VERSION_DIGITS, '0') ?? null;
        const entry = path.length === 2 && tally.take(`line ${line}`, () => toEntry(asObject(value) ?? {}));
        if (!entry) continue;
        actors.push(entry.actor);
        claims.push(...entry.claims);
      }
    }
    tally.assertSomeUsed('MISP actor');
    return [
      {
        key: 'threat-actor',
        version,
        day: dayInName(file.name),
        entries: actors.length,
        knowledge: { actors, claims },
      },
    ];
  },
});

function isEnvelope(path: JsonPath): boolean {
  return path.length === 0 || (path.length === 1 && path[0] === 'values');
}

function toEntry(value: Record<string, unknown>): { actor: SourceActor; claims: UseClaim[] } | null {
  if (value['revoked'] === true) return null;
  const [name, ref] = [asText(value['value']), asText(value['uuid'])];
  if (!name || !ref) throw new OddRecord('the actor has no name or no uuid');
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
