import type { Asset } from '../assets/asset';
import type { FindingDetails } from '../findings/details';
import { catalogFixOf, type KnownFix } from './catalog-fix';

/** A report need not name its cluster. */
const WORKLOAD = /\/(?:Deployment|(?:Daemon|Stateful|Replica)Set|(?:Cron)?Job|Pod)\//;

/** What a finding's fix depends on, besides what the scanner said of it. */
export interface FixBasis {
  platform?: 'image' | 'windows';
  /** Fixed versions from the catalog, nearest first. */
  catalogVersions?: string[];
}

/** Nothing, for most findings. */
export function fixBasisOf(
  details: FindingDetails,
  asset: Asset,
  known: ReadonlyMap<string, KnownFix | null> | undefined,
): { fixBasis?: FixBasis } {
  const platform = platformOf(asset);
  const catalogVersions = known ? catalogFixOf(details, known) : [];
  if (platform === null && catalogVersions.length === 0) return {};
  return {
    fixBasis: { ...(platform && { platform }), ...(catalogVersions.length > 0 && { catalogVersions }) },
  };
}

export function platformOf({ kind, name, os, attributes }: Asset): FixBasis['platform'] | null {
  const isImage = kind === 'image' || 'cluster' in attributes || (kind === 'project' && WORKLOAD.test(name));
  return isImage ? 'image' : os !== null && /\bwindows\b/i.test(os) ? 'windows' : null;
}
