import type { ProxySettings } from '@trisage/http-client';

export interface NetworkOptions {
  /** None by default. */
  proxies?: ProxySettings;
  pacer?: { waitForTurn(url: URL, options: NetworkOptions): Promise<void> };
  now(): Date;
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  /** Stops the work, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** How long a server may stay silent, in real time. Two minutes by default. */
  idleTimeoutMs?: number;
  /** Tries per request, the first included. Five by default. */
  attempts?: number;
}
