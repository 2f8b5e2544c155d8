import { Injectable } from '@nestjs/common';
import { Follower, Platform, productVersion, readIntelVersion } from '@trisage/server/platform';
import { join } from 'node:path';
import { CveSearch } from './cve-search';

const POLL_MS = 60_000;

/** Spares the first search the reading of the index. Beside the embedded database it keeps a copy, which spares a restart. */
@Injectable()
export class IndexKeeper extends Follower<string> {
  private readonly path: string;
  private seen: string | undefined;
  private kept: string | undefined;

  constructor(
    platform: Platform,
    private readonly search: CveSearch,
  ) {
    super(platform, { failure: 'The search index could not be read or saved', everyMs: POLL_MS });
    this.path = join(platform.settings.dataDir, 'database', 'search.index');
  }

  /** After the first pass it waits for the catalog to come to rest, so that a long sync is not saved at every step. */
  protected async lag(): Promise<string | null> {
    const version = await this.readVersion();
    const isAtRest = version === (this.seen ?? version);
    this.seen = version;
    return isAtRest && version !== this.kept ? version : null;
  }

  protected async apply(version: string): Promise<void> {
    const { database, settings } = this.platform;
    const { index } = this.search;
    if (settings.databaseUrl) await index.catchUp();
    else if (!(await index.load(this.path, version))) {
      await index.catchUp();
      await database.withLock('search-index', () => index.save(this.path, version));
    }
    this.kept = version;
  }

  private async readVersion(): Promise<string> {
    return `${productVersion()} ${await readIntelVersion(this.platform.database)}`;
  }
}
