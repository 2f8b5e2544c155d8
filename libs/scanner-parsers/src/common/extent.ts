import type { AssetCoverage, Extent } from '../types';
import { label } from './texts';

/** Package managers' spellings, and the variants that Docker takes for granted. */
const DOCKER_NAMES = new Map(
  Object.entries({
    x86_64: 'amd64',
    'amd64/v1': 'amd64',
    aarch64: 'arm64',
    'arm64/v8': 'arm64',
    'arm/v7': 'arm',
    armhf: 'arm',
    armv7: 'arm',
    armv7hl: 'arm',
    armel: 'arm/v5',
    x86: '386',
    i386: '386',
    i686: '386',
    ppc64el: 'ppc64le',
  }),
);
const ANY_ARCHITECTURE = ['all', 'any', 'noarch', 'src', 'source', 'unknown'];

/** In Docker's spelling, such as `arm64` or `arm/v6`. */
export function architectureOf(name: unknown, variant?: unknown): string | undefined {
  const stated = label(name)
    ?.toLowerCase()
    .replace(/^linux\//, '');
  if (!stated || ANY_ARCHITECTURE.includes(stated)) return undefined;
  const full = [DOCKER_NAMES.get(stated) ?? stated, label(variant)?.toLowerCase()].filter(Boolean).join('/');
  return DOCKER_NAMES.get(full) ?? full;
}

/** Leaves out the limits that are not set, and the extent itself if none is. */
export function statedExtent(limits: Extent): Pick<AssetCoverage, 'extent'> {
  const { skipped, ...others } = limits;
  const entries = Object.entries({ ...others, skipped: skipped?.length ? skipped : undefined });
  const stated = entries.filter(([, limit]) => limit !== undefined);
  return stated.length > 0 ? { extent: Object.fromEntries(stated) } : {};
}
