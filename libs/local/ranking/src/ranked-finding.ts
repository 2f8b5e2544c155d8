import type { FindingView } from '@trisage/finding-model';

/** A finding that is not stored, so it has no ids. One from a list has no scanner, and may have no rating. */
export type RankedFinding = Omit<FindingView, 'id' | 'assetId' | 'severity'> & {
  id: null;
  assetId: null;
  severity: FindingView['severity'] | null;
};
