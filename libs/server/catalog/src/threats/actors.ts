import { type Actor, ActorIntel, type ActorMatch } from '@trisage/actor-intel';
import { Cached, type Database, notFound } from '@trisage/server/platform';
import type { Catalog } from '../catalog';
import type { CveIntel } from '../cve-intel';
import { readKnowledge } from '../store/knowledge-table';
import { ACTOR_IDS, ACTORS_BUILT_FROM, readMark } from '../sync/sync-marks';

interface Knowledge {
  intel: ActorIntel;
  cweNames: Map<string, string>;
}

/** Who the actors are, and what else the reference feeds say. Held in memory until a sync changes it. */
export class Actors {
  private readonly knowledge = new Cached<Knowledge>();
  private readonly documentedProducts = new Cached<[string, string[]][]>();

  constructor(
    private readonly database: Database,
    private readonly catalog: Catalog,
  ) {}

  async intel(): Promise<ActorIntel> {
    return (await this.load()).intel;
  }

  async get(id: string): Promise<Actor> {
    const actor = (await this.intel()).actor(id);
    if (!actor) throw notFound(`There is no actor ${id}.`);
    return actor;
  }

  async resolve(name: string): Promise<ReturnType<ActorIntel['resolve']>> {
    const resolution = (await this.intel()).resolve(name);
    if (!resolution.actor && !resolution.ambiguous) throw notFound(`No actor is known as "${name}".`);
    return resolution;
  }

  /** A source can name a CVE that the catalog has no record of, and what it says still counts. */
  async matchesOf(
    cveId: string,
    withHeuristic: boolean,
  ): Promise<{ documented: ActorMatch[]; heuristic: ActorMatch[] }> {
    const cve = await this.catalog.find(cveId);
    if (cve)
      return { documented: cve.actors, heuristic: withHeuristic ? await this.heuristicMatches(cve) : [] };
    const documented = (await this.intel()).documented.get(cveId);
    if (!documented) throw notFound(`${cveId} is not in the catalog.`);
    return { documented: [...documented], heuristic: [] };
  }

  /** Guesses from shared products and techniques. They never move a score. */
  async heuristicMatches({ record }: CveIntel): Promise<ActorMatch[]> {
    const intel = await this.intel();
    const documented = await this.documentedProducts.get(await this.catalog.revision(), async () =>
      [...(await this.catalog.findAll([...intel.documented.keys()]))].map(([id, found]) => [
        id,
        found.record.products.slice(0, 1),
      ]),
    );
    return intel.heuristic(record.id, new Map([...documented, [record.id, record.products.slice(0, 1)]]));
  }

  /** A category, such as CWE-264, has no name in MITRE's list of weaknesses. */
  async weaknessesOf({ record }: CveIntel): Promise<{ id: string; name: string | null }[]> {
    const { cweNames } = await this.load();
    return record.cweIds.map((id) => ({ id, name: cweNames.get(id) ?? null }));
  }

  private async load(): Promise<Knowledge> {
    const { database } = this;
    return this.knowledge.get(await readMark(database, ACTORS_BUILT_FROM), async () => {
      const parts = await readKnowledge(database);
      const ids = JSON.parse((await readMark(database, ACTOR_IDS)) ?? '{}') as Record<string, string>;
      return {
        intel: new ActorIntel(parts, ids),
        cweNames: new Map(parts.flatMap(({ cweNames }) => Object.entries(cweNames ?? {}))),
      };
    });
  }
}
