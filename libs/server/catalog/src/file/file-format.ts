import type { Day } from '@trisage/cve-model';
import { productVersion } from '@trisage/server/platform';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { CatalogState } from '../store/catalog-state';
import type { Listing } from '../store/feed-facts';

// A block's section is one line of `BlockFacts`, then a line for each record: its key, traits and brief, with tabs between.
const FORMAT = 1;
const ADVISORY_BUCKETS = 1_024;

export interface FileHead {
  version: string;
  state: CatalogState & { day: Day };
  kevConfirmedOn: Day | null;
}

/** The EPSS blocks are in base64. */
export interface BlockFacts {
  listings: Listing[];
  epss?: string;
  earlierEpss?: string;
}

export function catalogFilePath(dataDir: string): string {
  return join(dataDir, 'database', 'catalog.index');
}

export function fileVersionOf(intelVersion: string): string {
  return `${FORMAT} ${productVersion()} ${intelVersion}`;
}

export function advisorySectionOf(name: string): string {
  return `advisories ${crc32(name) % ADVISORY_BUCKETS}`;
}
