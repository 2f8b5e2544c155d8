import { distinct, inBatches } from '@trisage/collections';
import {
  type AdvisoryLookup,
  type DescribedFlaw,
  type Flaw,
  type Observation,
  type Sighting,
  withAdvisoryCves,
} from '@trisage/finding-model';
import { insertRows, type Sql } from '@trisage/server/platform';
import type { LedgerChange } from '../ledger/ledger-change';
import type { LedgerTable } from '../ledger/ledger-table';

const READ_BATCH = 2_000;

export type NewObservation = Sighting & { id: number; severity: Flaw['severity'] };

interface ObservationTexts {
  description: string | null;
  evidence: string | null;
}

export const OBSERVATIONS: LedgerTable<NewObservation> = {
  name: 'observation',
  columns: {
    flaw_digest: ['text', ({ flawDigest }) => flawDigest],
    severity: ['text', ({ severity }) => severity],
    body: ['json', ({ id, flawDigest, severity, evidence, ...details }) => details],
    evidence: ['text', ({ evidence }) => evidence],
  },
};

export async function saveFlaws(
  sql: Sql,
  change: LedgerChange,
  flaws: readonly DescribedFlaw[],
): Promise<void> {
  const held = await sql.query<{ digest: string }>('SELECT digest FROM flaw WHERE digest = ANY($1)', [
    flaws.map(({ digest }) => digest),
  ]);
  const heldDigests = new Set(held.map(({ digest }) => digest));
  const missing = flaws.filter(({ digest }) => !heldDigests.has(digest));
  if (missing.length === 0) return;
  await change.stage((transaction) =>
    insertRows(
      transaction,
      'flaw',
      {
        digest: ['text', ({ digest }) => digest],
        body: ['json', ({ description, ...flaw }) => flaw],
        description: ['text', ({ description }) => description],
      },
      missing,
    ),
  );
}

/** The long texts, which only a detail view reads. */
export async function textsOfObservations(
  sql: Sql,
  ids: readonly number[],
): Promise<Map<number, ObservationTexts>> {
  const rows = await sql.query<ObservationTexts & { id: number }>(
    `SELECT o.id, o.evidence, flaw.description FROM observation o JOIN flaw ON flaw.digest = o.flaw_digest
     WHERE o.id = ANY($1) ORDER BY o.id`,
    [ids],
  );
  return new Map(rows.map(({ id, ...texts }) => [id, texts]));
}

/** The observations that some assets' histories point to. Each rule's text is read once. */
export class ObservationCache {
  private readonly observations = new Map<number, Observation>();

  /** Without `advisories`, flaws are as reported. `flaws` may be shared between caches, and is added to. */
  constructor(
    private readonly advisories: AdvisoryLookup = async () => new Map(),
    private readonly flaws: Map<string, Flaw> = new Map(),
  ) {}

  readonly get = (id: number): Observation => {
    const observation = this.observations.get(id);
    if (!observation) throw new Error(`Observation ${id} is missing.`);
    return observation;
  };

  add(observation: Sighting & Pick<Observation, 'id' | 'evidenceLine'>): Observation {
    const flaw = this.flaws.get(observation.flawDigest);
    if (!flaw) throw new Error(`The text of observation ${observation.id} is missing.`);
    this.observations.set(observation.id, { ...observation, flaw });
    return this.get(observation.id);
  }

  async load(sql: Sql, ids: readonly number[]): Promise<void> {
    for (const batch of inBatches(
      distinct(ids).filter((id) => !this.observations.has(id)),
      READ_BATCH,
    )) {
      const rows = await sql.query<{ id: number; flawDigest: string; body: string; line: number | null }>(
        `SELECT id, flaw_digest AS "flawDigest", body, substring(evidence FROM '^Line (\\d{1,9})')::integer AS line
         FROM observation WHERE id = ANY($1)`,
        [batch],
      );
      await this.loadFlaws(
        sql,
        rows.map(({ flawDigest }) => flawDigest),
      );
      for (const { id, flawDigest, body, line } of rows)
        this.add({ ...(JSON.parse(body) as Sighting), id, flawDigest, evidenceLine: line ?? undefined });
    }
  }

  private async loadFlaws(sql: Sql, digests: string[]): Promise<void> {
    const missing = distinct(digests).filter((digest) => !this.flaws.has(digest));
    if (missing.length === 0) return;
    const rows = await sql.query<{ body: string }>('SELECT body FROM flaw WHERE digest = ANY($1)', [missing]);
    const reported = rows.map(({ body }) => JSON.parse(body) as Flaw);
    for (const flaw of await withAdvisoryCves(reported, this.advisories)) this.flaws.set(flaw.digest, flaw);
  }
}
