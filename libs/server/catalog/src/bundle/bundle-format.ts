import type { Day, SourceRecord } from '@trisage/cve-model';
import type { KnowledgeFeed, KnowledgePart } from '@trisage/feeds';
import type { ArchiveHead } from '@trisage/server/platform';
import type { StoredAdvisory } from '../advisories/advisory-records';
import type { Ecosystem } from '../advisories/ecosystem-table';
import type { AdvisoryName } from '../store/advisory-table';
import type { SnapshotFeed, StoredSnapshot } from '../store/catalog-state';

export const BUNDLE = { format: 'trisage-bundle', version: 1 } as const;

export interface BundleHead extends ArchiveHead {
  /** The day that its maker's scores were computed for. */
  day: Day;
  /** When CISA last confirmed that this KEV was its latest. */
  kevConfirmedAt: string | null;
}

export type BundledSnapshot = Omit<StoredSnapshot, 'id' | 'feed'> & {
  feed: SnapshotFeed;
  /** A CVE's key and its fact as JSON; for EPSS, a block's number and its bytes in base64. */
  rows: [number, string][];
};

/** In this order, so that each record is scored once. */
export type BundleEntry =
  | { snapshot: BundledSnapshot }
  | { feed: KnowledgeFeed; part: KnowledgePart }
  | { advisories: AdvisoryName[] }
  /** A release that knows none of the optional fields sees an empty batch here. It could not read a new kind of entry. */
  | {
      records: SourceRecord[];
      exploitedList?: BundledSnapshot;
      advisoryRecords?: StoredAdvisory[];
      ecosystems?: Ecosystem[];
    };
