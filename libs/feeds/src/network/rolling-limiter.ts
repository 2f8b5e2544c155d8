/** Hands out turns, in the order asked, so that no window of time holds more than `limit` of them. */
export class RollingLimiter {
  private readonly latestTurns: number[] = [];
  private heldUntil = 0;

  constructor(
    private readonly limit: number,
    private readonly windowMs: number,
  ) {}

  /** How long a caller would have to wait for the next turn. */
  waitAt(now: number): number {
    const windowOpens = (this.latestTurns.at(-this.limit) ?? -Infinity) + this.windowMs;
    return Math.max(now, windowOpens, this.heldUntil) - now;
  }

  /** Books the next turn, and says how long to wait for it. */
  book(now: number): number {
    const waitMs = this.waitAt(now);
    if (this.latestTurns.push(now + waitMs) > this.limit) this.latestTurns.shift();
    return waitMs;
  }

  holdUntil(time: number): void {
    this.heldUntil = Math.max(this.heldUntil, time);
  }
}
