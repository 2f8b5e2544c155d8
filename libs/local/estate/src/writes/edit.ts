import { isDeepStrictEqual } from 'node:util';
import { groupBy, inBatches } from '@trisage/collections';
import {
  type AdvisoryLookup,
  type Asset,
  type AssetRef,
  changesBetween,
  currentObservationIds,
  cvesWantingFix,
  detailsOf,
  evaluateFinding,
  type EvaluationContext,
  type Finding,
  type FindingDraft,
  newAsset,
  type OwnerRule,
  type RuleException,
  withAdvisoryCves,
  withOwnerRules,
} from '@trisage/finding-model';
import { type AuditedChange, type Caller, recordInAudit } from '@trisage/local/identity';
import type { Advisories } from '@trisage/server/catalog';
import type { Sql } from '@trisage/server/platform';
import type { SlaChoice } from '@trisage/tris-scoring';
import type { LedgerChange } from '../ledger/ledger-change';
import type { EstateReader } from '../reads/estate-reader';
import { ASSETS, assetsById, withAssets } from '../tables/assets.table';
import { CHANGES } from '../tables/changes.table';
import { FINDINGS, findingsOfAssets, storedFormOf } from '../tables/findings.table';
import { ObservationCache } from '../tables/observations.table';
import type { EditIntel } from './edit-intel';
import { refuseExceptedTags } from './excepted-tags';

export const ASSETS_PER_STEP = 10;

export interface Revision {
  previous: Finding | null;
  draft: FindingDraft;
  asset: Asset;
}

export interface WriteOptions {
  /** The import that the logged changes belong to. */
  importId?: number;
  /** Correcting the record is not something that happened to the assets, so it is not logged. */
  isCorrection?: boolean;
  isRematch?: boolean;
}

/** One change in progress. Every finding that it touches is scored, staged and logged here. */
export class Edit {
  constructor(
    readonly caller: Caller,
    /** Both show what is committed. */
    readonly read: EstateReader,
    readonly sql: Sql,
    readonly change: LedgerChange,
    /** A long change renews it with each turn. */
    public now: string,
    /** As they will be after the change. */
    public exceptions: readonly RuleException[],
    public policies: readonly SlaChoice[],
    private readonly intel: EditIntel,
  ) {}

  get advisories(): AdvisoryLookup {
    return this.intel.source.advisories;
  }

  get packageAdvisories(): Advisories {
    return this.intel.source.packageAdvisories;
  }

  /** Enters the audit log when the change commits. */
  audit(...entries: AuditedChange[]): void {
    this.change.withCommit((sql) => recordInAudit(sql, this.caller, this.now, entries));
  }

  async circumstancesOf(findings: readonly { details: { cveIds: string[] } }[]): Promise<EvaluationContext> {
    const intel = await this.intel.load(
      findings.flatMap(({ details }) => details.cveIds),
      this.policies,
    );
    return { intel, now: this.now, exceptions: this.exceptions, policies: this.policies };
  }

  async write<R extends Revision>(
    given: readonly R[],
    options: WriteOptions = {},
  ): Promise<(R & { next: Finding })[]> {
    const { change, now } = this;
    const revisions = await this.withCurrentDetails(given);
    const circumstances = {
      ...(await this.circumstancesOf(revisions.map(({ draft }) => draft))),
      knownFixes: this.intel.knownFixes,
      importId: options.importId,
      isCorrection: options.isCorrection,
      isRematch: options.isRematch,
    };
    await this.intel.source.addFixes(
      revisions.flatMap(({ draft }) => cvesWantingFix(draft.details)),
      this.intel.knownFixes,
    );
    const evaluated = revisions.map((revision) => ({
      ...revision,
      next: evaluateFinding(revision.draft, revision.asset, circumstances, revision.previous),
    }));
    const changed = evaluated.filter(
      ({ previous, next }) => !previous || !isDeepStrictEqual(storedFormOf(previous), storedFormOf(next)),
    );
    for (const { next } of changed) this.intel.markScored(next.details.cveIds);
    await change.remove(
      FINDINGS,
      changed.flatMap(({ previous }) => previous?.id ?? []),
    );
    await change.insert(
      FINDINGS,
      changed.map(({ next }) => next),
    );
    if (options.isCorrection) return evaluated;

    const logged = changed.flatMap(({ previous, next, asset }) =>
      changesBetween(previous, next, asset.context, circumstances).map((what) => ({
        ...what,
        id: change.nextId('finding_change'),
        findingId: next.id,
        importId: options.importId ?? null,
        at: now,
      })),
    );
    await change.insert(CHANGES, logged);
    return evaluated;
  }

  /** Works the findings out again, as new intelligence, a new exception or the time may ask. */
  async reevaluate(findings: readonly Finding[]): Promise<Finding[]> {
    return (await this.write(await this.revisionsOf(findings))).map(({ next }) => next);
  }

  /** Each as it is stored, but with the CVEs that its advisories have now. */
  async revisionsOf(findings: readonly Finding[]): Promise<(Revision & { previous: Finding })[]> {
    const pairs = await withAssets(this.sql, findings);
    const details = await withAdvisoryCves(
      pairs.map(({ previous }) => previous.details),
      this.advisories,
    );
    return pairs.map((pair, at) => ({
      ...pair,
      draft: { ...pair.previous, details: details[at] ?? pair.previous.details },
    }));
  }

  /** Details that an earlier formula kept lack what this one reads, so they are built again from the scans. */
  private async withCurrentDetails<R extends Revision>(revisions: readonly R[]): Promise<readonly R[]> {
    const isOld = ({ draft }: R): boolean => draft.details.detection === undefined;
    if (!revisions.some(isOld)) return revisions;
    const cache = new ObservationCache(this.advisories);
    await cache.load(
      this.sql,
      revisions.filter(isOld).flatMap(({ draft }) => currentObservationIds(draft.history)),
    );
    return revisions.map((revision) =>
      isOld(revision)
        ? { ...revision, draft: { ...revision.draft, details: detailsOf(revision.draft.history, cache.get) } }
        : revision,
    );
  }

  /** An asset that is not stored yet, with what the owner rules give it. */
  newAsset(ref: AssetRef, rules: readonly OwnerRule[], os: string | null = null): Asset {
    return withOwnerRules({ ...newAsset(this.change.nextId('asset'), ref.kind, ref), os }, rules);
  }

  /** Stores assets whose settings changed, and re-scores their findings. */
  async saveAssets(assets: readonly Asset[]): Promise<void> {
    await refuseExceptedTags(this.sql, this.caller, this.exceptions, assets);
    await this.change.replace(ASSETS, assets);
    const scanned = assets.filter(({ lastEventAt }) => lastEventAt !== null);
    for (const some of inBatches(scanned, ASSETS_PER_STEP)) {
      const findings = groupBy(await findingsOfAssets(this.sql, some), ({ assetId }) => assetId);
      const held = await assetsById(
        this.sql,
        some.map(({ id }) => id),
      );
      await this.write(
        some.flatMap((asset) => {
          const before = held.get(asset.id)?.context;
          const contextBefore = isDeepStrictEqual(before, asset.context) ? undefined : before;
          const own = findings.get(asset.id) ?? [];
          return own.map((previous) => ({ previous, draft: { ...previous, contextBefore }, asset }));
        }),
      );
    }
  }
}
