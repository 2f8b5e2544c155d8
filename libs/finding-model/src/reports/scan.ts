import { compareText } from '@trisage/collections';
import type { AssetCoverage, Extent, FormatId, ScannedAsset, Severity } from '@trisage/scanner-parsers';
import type { ComponentListRef } from '../components/list-refs';

/** What found a flaw: a scanner, `sbom` for the matching of components with advisories, or `manual` for a person. */
export type ScannerId = FormatId | 'sbom' | 'manual';

/** Where a scan came from. Only a scan with the same scanner, tool, scope and line can close its findings. */
export interface ScanSource {
  scanner: ScannerId;
  tool: string | null;
  scope: string;
  /** One of an asset's variants that live side by side: a tag, a branch, an architecture. Absent for the default one. */
  line?: string;
}

/** What one part of a scan covered. A report that holds two architectures of an image has two. */
export interface Section extends Pick<AssetCoverage, 'reachable' | 'credentials'> {
  /** How many of the scan's observations, taken in order, are this part's. */
  items: number;
  /** Absent for the default line. */
  line?: string;
  /** The line that release 0.1.0 or a migration would have given this scan, set when that is less specific than `line`. */
  formerLine?: string;
  /** The version of the image or project. */
  release?: string;
  /** The image's tag and the end of its id. */
  build?: string;
  extent?: Extent;
  /** For a list of components, the types of package URL whose advisories were not loaded. */
  unloadedTypes?: string[];
  /** The lowest rating anywhere in the report, if it has findings. */
  lowestRating?: Severity;
  /** The report is identified only by a common file or folder name, such as `results.json`. */
  isUnidentified?: true;
}

/** One report's results for one asset. */
export interface Scan extends Omit<ScanSource, 'line'>, Pick<AssetCoverage, 'reachable' | 'credentials'> {
  type: 'scan';
  id: number;
  at: string;
  /** False while its closures are held, or when the import was told to close nothing. */
  mayClose: boolean;
  /** A person confirmed that it was complete, so it also closes findings that had an overridable reason to stay open. */
  isConfirmed?: true;
  /** What it covered. Absent on scans that release 0.1.0 stored. */
  sections?: Section[];
  /** What the report called the asset; several when it listed the asset more than once. */
  seenAs: ScannedAsset[];
  observationIds: number[];
  /** For a scan from before a merge, the assets that it looked at. It closes nothing that others showed. */
  parts?: number[];
  /** Each replaces the asset's list from the same source. */
  componentLists?: ComponentListRef[];
  /** It is no new look at the asset. That import's components were matched again, with newer advisories. */
  rematchOf?: number;
}

/** The asset was taken out of service. It is dated at the asset's last scan, so any later report undoes it. */
export interface Retirement {
  type: 'retirement';
  id: number;
  at: string;
  decidedAt: string;
  /** Only the line of this name. */
  line?: string;
}

/** A person entered, corrected, closed or reopened a finding. It is no scan, and says nothing of the asset's other findings. */
export interface ManualEntry extends Pick<Scan, 'id' | 'at' | 'seenAs' | 'observationIds'> {
  type: 'manual';
  /** The id of the finding's first entry. */
  key: number;
  action: 'enter' | 'correct' | 'close' | 'reopen';
  by: string;
  decidedAt: string;
  note: string | null;
}

export type AssetEvent = Scan | Retirement | ManualEntry;

/** A retirement follows every scan of its time, so uploading the last report again does not undo it. */
export function inTimeOrder(a: AssetEvent, b: AssetEvent): number {
  return (
    compareText(a.at, b.at) ||
    Number(a.type === 'retirement') - Number(b.type === 'retirement') ||
    a.id - b.id
  );
}

export function scanSourceKey({ scanner, tool, scope, line }: ScanSource): string {
  return `${scanner}/${tool ?? ''}/${scope}${line ? `\n${line}` : ''}`;
}

export function lineOfKey(key: string): string | undefined {
  return key.split('\n')[1];
}

/** When a report lists a host twice, the weaker of the two sign-in results counts. */
export function weakestCredentials(
  lineScans: readonly Pick<AssetCoverage, 'credentials'>[],
): AssetCoverage['credentials'] {
  const order = ['failed', 'none', 'used'] as const;
  return order.find((kind) => lineScans.some(({ credentials }) => credentials === kind)) ?? null;
}
