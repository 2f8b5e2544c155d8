import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Caller } from '@trisage/local/identity';
import { Follower, Platform, Refusal } from '@trisage/server/platform';
import { ConnectorStore } from './connector-store';
import type { ConnectorRun } from './connector.dto';
import type { ConnectorEntity } from './entities';
import { Puller } from './puller';
import { RunLog } from './run-log';

const POLL_MS = 15_000;
/** Less than a proxy in front waits for an answer. */
const ANSWER_WITHIN_MS = 20_000;

interface Started {
  run: ConnectorRun;
  ended: Promise<void>;
}

/** Starts the connectors that are due or asked for. Each runs under a lock of its own, so on one replica. */
@Injectable()
export class ConnectorRunner extends Follower<number[]> {
  private readonly underWay = new Set<Promise<void>>();

  constructor(
    platform: Platform,
    private readonly store: ConnectorStore,
    private readonly log: RunLog,
    private readonly puller: Puller,
  ) {
    super(platform, { failure: 'A connector could not be started', everyMs: POLL_MS });
  }

  /** A long pull goes on after the answer, which then says `running`. */
  async runNow(caller: Caller, id: number): Promise<ConnectorRun> {
    const started = await this.start(id, caller);
    if (!started) throw new Refusal('conflict', 'This connector is already running.');
    const answered = new AbortController();
    const timeout = delay(ANSWER_WITHIN_MS, undefined, { signal: answered.signal }).catch(() => undefined);
    await Promise.race([started.ended, timeout]);
    answered.abort();
    return this.log.get(started.run.id);
  }

  override async onModuleDestroy(): Promise<void> {
    await super.onModuleDestroy();
    await Promise.all(this.underWay);
  }

  protected async lag(): Promise<number[] | null> {
    const connectors = await this.store.all();
    if (connectors.length === 0) return null;
    const unfinished = new Set((await this.log.unfinished()).map(({ connectorId }) => connectorId));
    return connectors.filter((one) => unfinished.has(one.id) || this.isDue(one)).map(({ id }) => id);
  }

  protected async apply(ids: number[]): Promise<void> {
    for (const id of ids) await this.start(id, null);
  }

  private isDue({ nextRunAt }: ConnectorEntity): boolean {
    return nextRunAt !== null && nextRunAt <= this.platform.clock.timestamp();
  }

  /** Null if it is running, or if there is no caller and it is not due. */
  private async start(id: number, caller: Caller | null): Promise<Started | null> {
    const lock = await this.platform.database.tryLock(`connector-${id}`);
    if (!lock) return null;
    let ended: Promise<void> | undefined;
    try {
      // A run that is unfinished while the lock is free has lost its process.
      for (const lost of await this.log.unfinished())
        if (lost.connectorId === id) await this.log.interrupt(lost);
      const connector = await this.store.get(id);
      if (!caller && !this.isDue(connector)) return null;
      const run = await this.log.begin(connector, caller);
      const work: Promise<void> = this.puller
        .run(connector, run, AbortSignal.any([this.signal, lock.lost ?? this.signal]))
        .finally(() => lock.release())
        .catch((err: unknown) =>
          this.platform.log.error({ err, connectorId: id }, "A run's end was not recorded"),
        )
        .finally(() => this.underWay.delete(work));
      this.underWay.add((ended = work));
      return { run, ended };
    } finally {
      if (!ended) await lock.release();
    }
  }
}
