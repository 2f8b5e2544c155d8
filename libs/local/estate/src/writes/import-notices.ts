import {
  type Finding,
  type KeepOpenReason,
  KEEP_OPEN_REASONS,
  isClosed,
  isInformational,
  isOfLine,
  lineNameOf,
  type LineScan,
} from '@trisage/finding-model';

const NAMED_LINES = 5;

/** Gathers what an import did not do, and why: the findings that it kept open, and what it could not decide. */
export class ImportNotices {
  private readonly kept = new Map<KeepOpenReason, number>();
  private readonly otherLines = new Set<string>();
  private readonly suppressed = { decided: 0, unauthorised: 0, overruled: 0 };

  add({ next, seen, lineScans }: { next: Finding; seen: boolean; lineScans: readonly LineScan[] }): void {
    if (isClosed(next)) return;
    const { suppression } = next.details;
    if (seen && suppression)
      this.suppressed[
        next.state !== 'open' ? 'decided' : suppression.isAuthorised ? 'overruled' : 'unauthorised'
      ]++;
    if (seen || isInformational(next.details)) return;

    const live = next.history.trails.filter(({ gone, isStatement }) => !gone && !isStatement);
    const closing = lineScans.filter(({ mayClose, reachable }) => mayClose && reachable);
    const gap = live.find((trail) => trail.gap && closing.some((lineScan) => isOfLine(trail, lineScan)))?.gap;
    if (gap) return void this.kept.set(gap, (this.kept.get(gap) ?? 0) + 1);
    for (const trail of live) {
      const isBeside = (lineScan: LineScan): boolean =>
        trail.scanner === lineScan.scanner && trail.tool === lineScan.tool && trail.scope === lineScan.scope;
      if (closing.some(isBeside) && !closing.some((lineScan) => isOfLine(trail, lineScan)))
        this.otherLines.add(lineNameOf(trail));
    }
  }

  merge({ kept, otherLines, suppressed }: ImportNotices): void {
    for (const [gap, count] of kept) this.kept.set(gap, (this.kept.get(gap) ?? 0) + count);
    for (const line of otherLines) this.otherLines.add(line);
    for (const kind of ['decided', 'unauthorised', 'overruled'] as const)
      this.suppressed[kind] += suppressed[kind];
  }

  /** `keptOpen`: it no longer shows them, but cannot prove them fixed. `doubted`: those of them that a person can close. */
  get counts(): { keptOpen: number; doubted: number } {
    const sum = (gaps: [KeepOpenReason, number][]): number =>
      gaps.reduce((total, [, count]) => total + count, 0);
    return {
      keptOpen: sum([...this.kept]),
      doubted: sum([...this.kept].filter(([gap]) => KEEP_OPEN_REASONS[gap].isOverridable)),
    };
  }

  get warnings(): string[] {
    const { decided, unauthorised, overruled } = this.suppressed;
    const counted: [string, number][] = [
      ...[...this.kept].map(([gap, count]): [string, number] => [
        `Findings kept open although the report does not show them, because ${KEEP_OPEN_REASONS[gap].why}`,
        count,
      ]),
      ['Findings that the report suppresses, kept as decisions', decided],
      [
        "Findings that the report suppresses, left open because the uploader's role could not make that decision",
        unauthorised,
      ],
      [
        'Findings that the report suppresses, left open because another scan shows them or that decision has ended',
        overruled,
      ],
    ];
    const lines = [...this.otherLines].sort();
    const others = [...lines.slice(0, NAMED_LINES), ...(lines.length > NAMED_LINES ? ['and more'] : [])].join(
      ', ',
    );
    return [
      ...counted.filter(([, count]) => count > 0).map(([what, count]) => `${what}: ${count}`),
      ...(others
        ? [`Other lines of its assets have open findings, which this report does not close: ${others}`]
        : []),
    ];
  }
}
