import { inBatches } from '@trisage/collections';
import { type Conditions, Mutex, type Sql } from '@trisage/server/platform';
import type { EstateSource } from '../../estate-source';
import { assetsChangedSince } from '../../event-log';
import { wholeOf } from '../../scope/team-source';
import { assetConditions, assignedElsewhere, type Ownership } from '../../tables/finding-filter';
import { selectIds } from '../select-ids';

/** On the embedded database, every other query waits for a batch. */
const ASSETS_PER_BATCH = 50;
/** After these, a reader loads the rest at once, so that a stream of commits cannot keep it from ever answering. */
const ROUNDS_IN_BATCHES = 2;

/** With an owner, only that person's findings on the assets. */
export interface SummaryFilter {
  assetIds: readonly number[];
  owner?: string;
}

/** It may leave out an asset that has nothing to sum up. */
type Summarise<Summary> = (sql: Sql, filter: SummaryFilter) => Promise<Summary[]>;
/** The summaries and `sql` show the same moment. The summaries are shared, and must not be changed. */
type Work<Summary, Result> = (summaries: Summary[], sql: Sql) => Promise<Result>;

/** One summary for each asset, read when first asked for, and again after any process has changed that asset. */
export class SummaryCache<Summary extends { assetId: number }> {
  /** Each holds from the generation that it was read at, up to `generation`. */
  private readonly held = new Map<number, { readAt: number; summary: Summary | undefined }>();
  private readonly filling = new Mutex();
  private generation = -1;

  constructor(private readonly summarise: Summarise<Summary>) {}

  /** For the assets that meet the conditions, in which they are `a`, in the order of their ids. */
  async read<Result>(source: EstateSource, assets: Conditions, work: Work<Summary, Result>): Promise<Result> {
    for (let round = 0; ; round++) {
      const outcome = await source.snapshot(async (sql) => {
        const generation = await this.catchUp(sql);
        const ids = await selectIds(
          sql,
          `SELECT a.id FROM asset a ${assets.where} ORDER BY 1`,
          assets.values,
        );
        const missing = this.missingOf(ids, generation);
        if (missing.length > ASSETS_PER_BATCH && round < ROUNDS_IN_BATCHES) return { missing };
        return { result: await work(await this.summariesOf(sql, ids, generation), sql) };
      });
      if (!outcome.missing) return outcome.result;
      for (const ids of inBatches(outcome.missing, ASSETS_PER_BATCH))
        await this.filling.run(() =>
          source.snapshot(async (sql) => this.summariesOf(sql, ids, await this.catchUp(sql))),
        );
    }
  }

  /** An owner also has the findings that are assigned to them on others' assets, which are summed up each time. */
  readOwned<Result>(
    source: EstateSource,
    { asset, tag, owner, team }: Ownership,
    work: Work<Summary, Result>,
  ): Promise<Result> {
    return this.read(source, assetConditions({ asset, tag, owner, team }), async (summaries, sql) => {
      if (owner === undefined) return work(summaries, sql);
      const { where, values } = assignedElsewhere({ asset, tag, owner, team });
      const others = await selectIds(sql, `SELECT DISTINCT f.asset_id FROM finding f ${where}`, values);
      for (const assetIds of inBatches(others, ASSETS_PER_BATCH))
        summaries.push(...(await this.summarise(sql, { assetIds, owner })));
      return work(
        summaries.sort((a, b) => a.assetId - b.assetId),
        sql,
      );
    });
  }

  /** Drops what has changed, and returns the generation that `sql` sees. A later reader may have overtaken it. */
  private async catchUp(sql: Sql): Promise<number> {
    const { generation, assetIds } = await assetsChangedSince(sql, this.generation);
    if (generation > this.generation) {
      if (assetIds === null) this.held.clear();
      for (const id of assetIds ?? []) this.held.delete(id);
      this.generation = generation;
    }
    return generation;
  }

  private missingOf(ids: readonly number[], generation: number): number[] {
    return ids.filter((id) => (this.held.get(id)?.readAt ?? Infinity) > generation);
  }

  private async summariesOf(sql: Sql, ids: readonly number[], generation: number): Promise<Summary[]> {
    // Taken before any wait, during which another reader may drop them.
    const held = ids.map((id) => this.held.get(id)?.summary);
    const fresh = new Map<number, Summary | undefined>();
    for (const assetIds of inBatches(this.missingOf(ids, generation), ASSETS_PER_BATCH)) {
      for (const id of assetIds) fresh.set(id, undefined);
      for (const summary of await this.summarise(wholeOf(sql), { assetIds }))
        fresh.set(summary.assetId, summary);
    }
    if (generation === this.generation)
      for (const [id, summary] of fresh) this.held.set(id, { readAt: generation, summary });
    return ids.map((id, at) => (fresh.has(id) ? fresh.get(id) : held[at])).filter((one) => one !== undefined);
  }
}
