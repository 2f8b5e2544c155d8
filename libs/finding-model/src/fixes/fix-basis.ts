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
  { kind, name, os, attributes }: Asset,
  known: ReadonlyMap<string, KnownFix | null> | undefined,
): { fixBasis?: FixBasis } {
  const isImage = kind === 'image' || 'cluster' in attributes || (kind === 'project' && WORKLOAD.test(name));
  const platform = isImage ? 'image' : os !== null && /\bwindows\b/i.test(os) ? 'windows' : null;
  const catalogVersions = known ? catalogFixOf(details, known) : [];
  if (platform === null && catalogVersions.length === 0) return {};
  return {
    fixBasis: { ...(platform && { platform }), ...(catalogVersions.length > 0 && { catalogVersions }) },
  };
}
