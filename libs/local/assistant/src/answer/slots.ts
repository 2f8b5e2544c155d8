import { Injectable } from '@nestjs/common';
import { Pool, type Release } from '@trisage/rate-limiting';
import { Database, type Lock, Refusal } from '@trisage/server/platform';
import { setTimeout as delay } from 'node:timers/promises';
import type { Task } from '../prompt/prompt';

const AT_ONCE = 3;
const QUEUE = { waitMs: 15_000, longestQueue: 30 };
/** A slot that has just been given back takes a moment to show as free. */
const HANDOVER_MS = 500;
const RETRY_MS = 200;
const RETRY_AFTER_SECONDS = 15;

const NAMES: Readonly<Record<Task, string>> = {
  guide: 'remediation guides',
  script: 'scripts',
  analysis: 'summaries',
  chat: 'chat answers',
};

/** How many answers of each kind are written at once. The pools queue this process's requests, and locks count across replicas. */
@Injectable()
export class Slots {
  private readonly pools: Record<Task, Pool> = {
    guide: new Pool({ size: AT_ONCE, ...QUEUE }),
    script: new Pool({ size: AT_ONCE, ...QUEUE }),
    analysis: new Pool({ size: AT_ONCE, ...QUEUE }),
    chat: new Pool({ size: AT_ONCE }),
  };

  constructor(private readonly database: Database) {}

  async take(task: Task, cancel: AbortSignal): Promise<Release> {
    const deadline = performance.now() + (task === 'chat' ? 0 : QUEUE.waitMs);
    const releaseOwn = await this.pools[task].acquire(cancel);
    let lock: Lock | null = null;
    try {
      lock = releaseOwn && (await this.sharedSlot(task, deadline, cancel));
    } finally {
      if (!lock) releaseOwn?.();
    }
    if (!lock) {
      const message = `${AT_ONCE} ${NAMES[task]} are being written already. Try again shortly.`;
      throw new Refusal('busy', message, null, { retryAfterSeconds: RETRY_AFTER_SECONDS });
    }
    return () => {
      lock?.release().catch(() => undefined);
      lock = null;
      releaseOwn?.();
    };
  }

  /** A lock ends with its process, so a replica that dies leaks no slot. */
  private async sharedSlot(task: Task, deadline: number, cancel: AbortSignal): Promise<Lock | null> {
    for (const until = Math.max(deadline, performance.now() + HANDOVER_MS); ; await delay(RETRY_MS)) {
      for (let slot = 0; slot < AT_ONCE; slot++) {
        const lock = await this.database.tryLock(`assistant-${task}-${slot}`);
        if (lock) return lock;
      }
      if (cancel.aborted || performance.now() > until) return null;
    }
  }
}
