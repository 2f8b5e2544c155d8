import {
  type Finding,
  isClosed,
  isInformational,
  type LineScan,
  type Observation,
  type ReconciledFinding,
} from '@trisage/finding-model';
import { type Effect, effectOn } from './import-effects';
import { ImportNotices } from './import-notices';

/** What an import, or one step of it, did to the findings. */
export class ImportOutcome {
  readonly effects: Record<Effect, number> = { new: 0, unchanged: 0, fixed: 0, reopened: 0 };
  /** Of the assets whose closures could be held. */
  readonly doubtable = { openBefore: 0, closed: 0 };
  readonly notices = new ImportNotices();

  add(written: ReconciledFinding & { next: Finding; lineScans: LineScan[]; isBelieved: boolean }): void {
    this.notices.add(written);
    const effect = effectOn(written);
    if (effect) this.effects[effect]++;
    if (written.isBelieved || !written.previous || isClosed(written.previous)) return;
    if (isInformational(written.previous.details)) return;
    this.doubtable.openBefore++;
    if (effect === 'fixed') this.doubtable.closed++;
  }

  /** For a finding that was not read, because the scan only repeats its one sighting. */
  addUnchanged({ flaw: { severity, cveIds }, detection }: Observation, isBelieved: boolean): void {
    this.effects.unchanged++;
    if (!isBelieved && !isInformational({ severity, cveIds, detection: detection ?? undefined }))
      this.doubtable.openBefore++;
  }

  merge(other: ImportOutcome): this {
    for (const effect of Object.keys(this.effects) as Effect[]) this.effects[effect] += other.effects[effect];
    this.doubtable.openBefore += other.doubtable.openBefore;
    this.doubtable.closed += other.doubtable.closed;
    this.notices.merge(other.notices);
    return this;
  }
}
