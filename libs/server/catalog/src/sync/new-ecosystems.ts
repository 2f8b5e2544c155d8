import { Follower, type Platform } from '@trisage/server/platform';
import { hasNewEcosystem, markAskedFor } from '../advisories/ecosystem-table';

/** Starts a sync when an import brings an ecosystem for the first time, so that its packages need not wait for hours. */
export class NewEcosystems extends Follower<true> {
  constructor(
    platform: Platform,
    private readonly startSync: () => Promise<unknown>,
  ) {
    super(platform, {
      failure: 'The advisories of a new ecosystem could not be asked for',
      lock: 'new-ecosystems',
    });
  }

  protected async lag(): Promise<true | null> {
    return (await hasNewEcosystem(this.platform.database)) || null;
  }

  protected async apply(): Promise<void> {
    await markAskedFor(this.platform.database);
    await this.startSync();
  }
}
