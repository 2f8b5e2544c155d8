import { Injectable } from '@nestjs/common';
import { Pool, type Release } from '@trisage/rate-limiting';
import { Refusal } from '@trisage/server/platform';
import type { Task } from '../prompt/prompt';

const AT_ONCE = 3;
const QUEUE = { waitMs: 15_000, longestQueue: 30 };
const RETRY_AFTER_SECONDS = 15;

const NAMES: Readonly<Record<Task, string>> = {
  guide: 'remediation guides',
  script: 'scripts',
  analysis: 'summaries',
  chat: 'chat answers',
};

/** How many answers of each kind are written at once, in this process. */
@Injectable()
export class Places {
  private readonly pools: Record<Task, Pool> = {
    guide: new Pool({ size: AT_ONCE, ...QUEUE }),
    script: new Pool({ size: AT_ONCE, ...QUEUE }),
    analysis: new Pool({ size: AT_ONCE, ...QUEUE }),
    chat: new Pool({ size: AT_ONCE }),
  };

  async take(task: Task, cancel: AbortSignal): Promise<Release> {
    const release = await this.pools[task].acquire(cancel);
    if (release) return release;
    throw new Refusal(
      'busy',
      `${AT_ONCE} ${NAMES[task]} are being written already. Try again shortly.`,
      null,
      {
        retryAfterSeconds: RETRY_AFTER_SECONDS,
      },
    );
  }
}
