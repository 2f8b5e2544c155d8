interface Ranked {
  key: number;
  rank: number;
}

const SLACK = 1_000;

/** Keeps the highest few of very many, without sorting them all. The higher key wins a tie. */
export class TopK {
  private kept: Ranked[] = [];
  private last: Ranked | undefined;

  constructor(private readonly most: number) {}

  offer(key: number, rank: number): void {
    const { last } = this;
    if (last && (rank < last.rank || (rank === last.rank && key < last.key))) return;
    if (this.kept.push({ key, rank }) >= 2 * this.most + SLACK) this.last = this.trim().at(-1);
  }

  /** The highest first. */
  keys(): number[] {
    return this.trim().map(({ key }) => key);
  }

  private trim(): Ranked[] {
    return (this.kept = this.kept.sort((a, b) => b.rank - a.rank || b.key - a.key).slice(0, this.most));
  }
}
