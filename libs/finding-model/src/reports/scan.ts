import { compareText } from '@trisage/collections';
import type { Coverage, Extent, FormatId, ScannedAsset, Severity } from '@trisage/scanner-parsers';

/** Who looked. Only the same scanner, tool, scope and line can later say that a finding has gone. */
export interface Viewpoint {
  scanner: FormatId;
  tool: string | null;
  scope: string;
  /** One of an asset's variants that live side by side: a tag, a branch, an architecture. Absent for the default one. */
  line?: string;
}

/** What one part of a scan covered. A report that holds two architectures of an image has two. */
export interface Section extends Pick<Coverage, 'reachable' | 'credentials'> {
  /** How many of the scan's observations, taken in order, are this part's. */
  items: number;
  /** Absent for the default line. */
  line?: string;
  /** Set when scans from before lines were kept could be of this line or of another: the line that they would have had. */
  formerLine?: string;
  /** The version of the image or project. */
  release?: string;
  /** The image's tag and the end of its id. */
  build?: string;
  extent?: Extent;
  /** The lowest rating anywhere in the report, if it has findings. */
  lowestRating?: Severity;
  /** Only a file or folder name that many projects use says what it is about. */
  isUnidentified?: true;
}

/** One report's look at one asset. */
export interface Scan extends Omit<Viewpoint, 'line'>, Pick<Coverage, 'reachable' | 'credentials'> {
  type: 'scan';
  id: number;
  at: string;
  /** False while its closures are held, or when the import was told to close nothing. */
  mayClose: boolean;
  /** A person said that it was complete, so it also closes what was in doubt. */
  isConfirmed?: true;
  /** What it covered. Absent on old scans. */
  sections?: Section[];
  /** What the report called the asset; several when it listed the asset more than once. */
  seenAs: ScannedAsset[];
  observationIds: number[];
  /** For a scan from before a merge, the assets that it looked at. It closes nothing that others showed. */
  parts?: number[];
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

export type AssetEvent = Scan | Retirement;

/** A retirement follows every scan of its time, so uploading the last report again does not undo it. */
export function inTimeOrder(a: AssetEvent, b: AssetEvent): number {
  return (
    compareText(a.at, b.at) ||
    Number(a.type === 'retirement') - Number(b.type === 'retirement') ||
    a.id - b.id
  );
}

export function viewpointKey({ scanner, tool, scope, line }: Viewpoint): string {
  return `${scanner}/${tool ?? ''}/${scope}${line ? `\n${line}` : ''}`;
}

export function lineOfKey(key: string): string | undefined {
  return key.split('\n')[1];
}

/** A host that a report lists twice was seen only as well as the worse of the two looks. */
export function weakestCredentials(looks: readonly Pick<Coverage, 'credentials'>[]): Coverage['credentials'] {
  const order = ['failed', 'none', 'used'] as const;
  return order.find((kind) => looks.some(({ credentials }) => credentials === kind)) ?? null;
}
