import {
  type Finding,
  type Gap,
  GAPS,
  isClosed,
  isInformational,
  isOfLine,
  lineNameOf,
  type Look,
} from '@trisage/finding-model';

const NAMED_LINES = 5;

/** Gathers what an import did not do, and why: the findings that it kept open, and what it could not decide. */
export class ImportNotices {
  private readonly kept = new Map<Gap, number>();
  private readonly otherLines = new Set<string>();
  private readonly suppressed = { decided: 0, unauthorised: 0, overruled: 0 };

  add({ next, seen, looks }: { next: Finding; seen: boolean; looks: readonly Look[] }): void {
    if (isClosed(next)) return;
    const { suppression } = next.details;
    if (seen && suppression)
      this.suppressed[
        next.state !== 'open' ? 'decided' : suppression.isAuthorised ? 'overruled' : 'unauthorised'
      ]++;
    if (seen || isInformational(next.details)) return;

    const live = next.history.trails.filter(({ gone, isStatement }) => !gone && !isStatement);
    const closing = looks.filter(({ mayClose, reachable }) => mayClose && reachable);
    const gap = live.find((trail) => trail.gap && closing.some((look) => isOfLine(trail, look)))?.gap;
    if (gap) return void this.kept.set(gap, (this.kept.get(gap) ?? 0) + 1);
    for (const trail of live) {
      const isBeside = (look: Look): boolean =>
        trail.scanner === look.scanner && trail.tool === look.tool && trail.scope === look.scope;
      if (closing.some(isBeside) && !closing.some((look) => isOfLine(trail, look)))
        this.otherLines.add(lineNameOf(trail));
    }
  }

  /** `keptOpen`: it no longer shows them, but cannot prove them fixed. `doubted`: those of them that a person can close. */
  get counts(): { keptOpen: number; doubted: number } {
    const sum = (gaps: [Gap, number][]): number => gaps.reduce((total, [, count]) => total + count, 0);
    return {
      keptOpen: sum([...this.kept]),
      doubted: sum([...this.kept].filter(([gap]) => GAPS[gap].isDoubt)),
    };
  }

  get warnings(): string[] {
    const { decided, unauthorised, overruled } = this.suppressed;
    const counted: [string, number][] = [
      ...[...this.kept].map(([gap, count]): [string, number] => [
        `Findings kept open although the report does not show them, because ${GAPS[gap].why}`,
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
