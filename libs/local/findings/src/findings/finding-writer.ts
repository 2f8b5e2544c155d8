import { type Asset, type Finding, type FindingDraft, type Intel, settle } from '@trisage/finding-model';
import { isDeepStrictEqual } from 'node:util';
import type { LedgerChange } from '../ledger/ledger-change';
import { FINDINGS } from '../store/findings.table';
import type { IntelSource } from './intel-source';

export interface Revision {
  previous: Finding | null;
  draft: FindingDraft;
  asset: Asset;
}

/** Scores findings and stages those that differ. Every change to a finding goes through here. */
export class FindingWriter {
  private intel: Intel | undefined;

  constructor(
    private readonly change: LedgerChange,
    private readonly intelSource: IntelSource,
    private readonly now: string,
  ) {}

  async write<R extends Revision>(revisions: readonly R[]): Promise<(R & { next: Finding })[]> {
    const intel = await this.intelSource.load(
      revisions.flatMap(({ draft }) => draft.details.cveIds),
      this.intel,
    );
    this.intel = intel;
    const settled = revisions.map((revision) => ({
      ...revision,
      next: settle(revision.draft, revision.asset, { intel, now: this.now }),
    }));
    const changed = settled.filter(({ previous, next }) => !isDeepStrictEqual(previous, next));
    await this.change.remove(
      FINDINGS,
      changed.flatMap(({ previous }) => previous?.id ?? []),
    );
    await this.change.insert(
      FINDINGS,
      changed.map(({ next }) => next),
    );
    return settled;
  }
}
