interface Lease<V> {
  until: number;
  value: V | Promise<V>;
}

const MOST_HELD = 10_000;

/**
 * Trusts each value for a short while from when it was asked for, so that a hot path need not wait for
 * the database. In steady use a lease is renewed in the background before it ends.
 */
export class Leases<K, V> {
  private readonly held = new Map<K, Lease<V> & { renewAt: number }>();

  constructor(private readonly leaseMs: number) {}

  get(key: K, load: (isAwaited: boolean) => Promise<V>): V | Promise<V> {
    const now = performance.now();
    const lease = this.held.get(key);
    if (!lease || now >= lease.until) {
      if (this.held.size >= MOST_HELD) this.held.clear();
      const value = this.renew(key, load(true), now);
      this.held.set(key, { value, until: now + this.leaseMs, renewAt: Infinity });
      return value;
    }
    if (now >= lease.renewAt) {
      lease.renewAt = Infinity;
      this.renew(key, load(false), now).catch(() => undefined);
    }
    return lease.value;
  }

  private async renew(key: K, loading: Promise<V>, askedAt: number): Promise<V> {
    const value = await loading;
    const until = askedAt + this.leaseMs;
    if (until >= (this.held.get(key)?.until ?? 0))
      this.held.set(key, { value, until, renewAt: askedAt + this.leaseMs / 2 });
    return value;
  }
}

/** Goes on at once with a value that is there already, which spares a hot path the cost of a promise. */
export function andThen<A, B>(value: A | Promise<A>, next: (value: A) => B | Promise<B>): B | Promise<B> {
  return value instanceof Promise ? value.then(next) : next(value);
}
