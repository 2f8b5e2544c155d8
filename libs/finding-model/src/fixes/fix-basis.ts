import type { Asset } from '../assets/asset';
import type { FindingDetails } from '../findings/details';
import { catalogFixOf, type KnownFix } from './catalog-fix';

/** What a finding's fix depends on, besides what the scanner said of it. */
export interface FixBasis {
  platform?: 'image' | 'windows';
  /** Fixed versions from the catalog, nearest first. */
  catalogVersions?: string[];
}

/** Nothing, for most findings. */
export function fixBasisOf(
  details: FindingDetails,
  { kind, os, attributes }: Asset,
  known: ReadonlyMap<string, KnownFix | null> | undefined,
): { fixBasis?: FixBasis } {
  const isImage = kind === 'image' || 'cluster' in attributes;
  const platform = isImage ? 'image' : os !== null && /\bwindows\b/i.test(os) ? 'windows' : null;
  const catalogVersions = known ? catalogFixOf(details, known) : [];
  if (platform === null && catalogVersions.length === 0) return {};
  return {
    fixBasis: { ...(platform && { platform }), ...(catalogVersions.length > 0 && { catalogVersions }) },
  };
}
