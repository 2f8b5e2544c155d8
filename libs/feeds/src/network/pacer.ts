import type { NetworkOptions } from './network-options';
import { RollingLimiter } from './rolling-limiter';

/** GitHub does not publish its limit, and answers 429 to bursts. */
const PACED_HOST = 'raw.githubusercontent.com';
const REQUESTS = 10;
const WINDOW_MS = 10_000;

/** Spaces out the requests to the host that serves most of the feeds. They must all share one pacer. */
export class Pacer {
  private readonly limiter = new RollingLimiter(REQUESTS, WINDOW_MS);

  constructor(private readonly host = PACED_HOST) {}

  async waitForTurn(url: URL, options: NetworkOptions): Promise<void> {
    const waitMs = url.hostname === this.host ? this.limiter.book(options.now().getTime()) : 0;
    if (waitMs > 0) await options.sleep(waitMs, options.signal);
  }
}
