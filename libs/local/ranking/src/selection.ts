import {
  type Finding,
  findingFixOf,
  type Intel,
  isInformational,
  type VexEvaluator,
} from '@trisage/finding-model';
import { type IgnoreEntry, IgnoreList } from './ignore-file';
import { notDismissed, withKnownFix } from './listed-cves';
import type { RankIntel } from './rank-intel';

export interface SelectionOptions {
  now: Date;
  /** Also rank informational findings with no CVE. */
  informational?: boolean;
  onlyFixable?: boolean;
  ignore?: readonly IgnoreEntry[];
}

export interface LeftOut {
  informational: number;
  /** Accepted or dismissed, on the server or by VEX. */
  decided: number;
  /** By the report itself. */
  suppressed: number;
  unfixable: number;
  /** Only with an ignore file. */
  ignored?: number;
}

/** Chooses what is ranked, and counts the rest. */
export class Selection {
  readonly ignoreList: IgnoreList;
  private readonly counts = { informational: 0, decided: 0, suppressed: 0, unfixable: 0 };

  constructor(
    private readonly options: SelectionOptions,
    private readonly intel: Intel,
    private readonly vex: VexEvaluator,
  ) {
    this.ignoreList = new IgnoreList(options.ignore ?? [], intel.asOf);
  }

  keeps(finding: Finding, files: () => string[]): boolean {
    const reason = this.reasonToLeaveOut(finding);
    if (reason) this.counts[reason]++;
    const { rule, aliases, cveIds, packageName } = finding.details;
    return !reason && !this.ignoreList.leavesOut({ names: [rule, ...aliases], cveIds, packageName, files });
  }

  /** The gate also asks about the `undecided` ids that are not `shown` for having no known fix. */
  async ofList(
    ids: string[],
    asset: string,
    source: RankIntel,
  ): Promise<{ undecided: string[]; shown: string[] }> {
    const { now, onlyFixable } = this.options;
    const open = notDismissed(ids, asset, this.vex, this.intel, now.toISOString());
    const undecided = open.filter(
      (id) => !this.ignoreList.leavesOut({ names: [], cveIds: [id], packageName: null, files: () => [] }),
    );
    const shown = onlyFixable ? await withKnownFix(undecided, source) : undecided;
    this.counts.decided += ids.length - open.length;
    this.counts.unfixable += undecided.length - shown.length;
    return { undecided, shown };
  }

  leftOut(): LeftOut {
    return { ...this.counts, ...(this.options.ignore && { ignored: this.ignoreList.ignored }) };
  }

  private reasonToLeaveOut(finding: Finding): Exclude<keyof LeftOut, 'ignored'> | null {
    const { details, state, handling } = finding;
    if (isInformational(details) && !this.options.informational) return 'informational';
    if (state !== 'open') return handling.decision?.source === 'report' ? 'suppressed' : 'decided';
    return this.options.onlyFixable && !findingFixOf(finding).fixAvailable ? 'unfixable' : null;
  }
}
