import type { MemoryStore } from './memory-store';
import type { Quota, QuotaStore, Refund, Usage, Verdict } from './quota';

/** Uses a shared store, and falls back on this process's own counts, continued from its last answer, when it fails. */
export class FallbackStore implements QuotaStore {
  constructor(
    private readonly shared: QuotaStore,
    private readonly local: MemoryStore,
    /** Told after each charge why the shared store failed, or null if it did not. */
    private readonly report: (failure: unknown) => void = () => undefined,
  ) {}

  async charge(subject: string, quota: Quota, now: number, records = 0): Promise<Verdict> {
    try {
      const verdict = await this.shared.charge(subject, quota, now, records);
      this.local.set(subject, verdict.usage);
      this.report(null);
      return verdict;
    } catch (error) {
      this.report(error);
      return this.local.charge(subject, quota, now, records);
    }
  }

  async refund(subject: string, refund: Refund): Promise<void> {
    this.local.refund(subject, refund);
    try {
      await this.shared.refund(subject, refund);
    } catch {
      // The local count has it, and that is the one in use now.
    }
  }

  async usage(subject: string, now: number): Promise<Usage> {
    try {
      return await this.shared.usage(subject, now);
    } catch {
      return this.local.usage(subject, now);
    }
  }
}
