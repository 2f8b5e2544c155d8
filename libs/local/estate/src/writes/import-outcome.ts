import {
  type Finding,
  isClosed,
  isInformational,
  type LineScan,
  type Observation,
  type ReconciledFinding,
} from '@trisage/finding-model';
import type { Effect, EffectCounts } from '../tables/imports.table';
import { effectOn } from './import-effects';
import { ImportNotices } from './import-notices';
import { highestOf, type ImportPreview, previewOf } from './import-preview';

/** What an import, or one step of it, did to the findings. */
export class ImportOutcome {
  readonly effects: EffectCounts = { new: 0, unchanged: 0, fixed: 0, reopened: 0 };
  readonly informational: EffectCounts = { ...this.effects };
  /** `held` lists the closures that could be held. */
  readonly preview: ImportPreview = { new: [], reopened: [], fixed: [], held: [] };
  /** Of the assets whose closures could be held. */
  readonly doubtable = { openBefore: 0, closed: 0 };
  readonly notices = new ImportNotices();

  constructor(private readonly isPreview = false) {}

  add(written: ReconciledFinding & { next: Finding; lineScans: LineScan[]; isBelieved: boolean }): void {
    this.notices.add(written);
    const effect = effectOn(written);
    if (effect) this.count(effect, written.next);
    if (written.isBelieved || !written.previous || isClosed(written.previous)) return;
    if (isInformational(written.previous.details)) return;
    this.doubtable.openBefore++;
    if (effect !== 'fixed') return;
    this.doubtable.closed++;
    if (this.isPreview) this.preview.held.push(previewOf(written.next));
  }

  /** For a finding that was not read, because the scan only repeats its one sighting. */
  addUnchanged({ flaw: { severity, cveIds }, detection }: Observation, isBelieved: boolean): void {
    this.effects.unchanged++;
    if (isInformational({ severity, cveIds, detection: detection ?? undefined }))
      this.informational.unchanged++;
    else if (!isBelieved) this.doubtable.openBefore++;
  }

  merge(other: ImportOutcome): this {
    for (const effect of Object.keys(this.effects) as Effect[]) {
      this.effects[effect] += other.effects[effect];
      this.informational[effect] += other.informational[effect];
    }
    for (const list of Object.keys(this.preview) as (keyof ImportPreview)[])
      this.preview[list] = highestOf([...this.preview[list], ...other.preview[list]]);
    this.doubtable.openBefore += other.doubtable.openBefore;
    this.doubtable.closed += other.doubtable.closed;
    this.notices.merge(other.notices);
    return this;
  }

  private count(effect: Effect, finding: Finding): void {
    this.effects[effect]++;
    if (isInformational(finding.details)) this.informational[effect]++;
    else if (this.isPreview && effect !== 'unchanged') this.preview[effect].push(previewOf(finding));
  }
}
