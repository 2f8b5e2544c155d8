import { at } from '@trisage/text-streams';
import { architectureOf } from '../../common/architecture';
import { label } from '../../common/texts';
import type { Extent, FindingClass } from '../../types';

/** The classes of each of an asset's results. An empty list of results is clean, and sets no limit. */
export type ResultClasses = readonly (readonly FindingClass[])[];

export function resourceExtent(results: ResultClasses): Extent {
  return results.length === 0 ? {} : { classes: [...new Set(results.flat())].sort() };
}

export function artifactExtent(header: ReadonlyMap<unknown, unknown>, results: ResultClasses): Extent {
  const metadata = header.get('Metadata');
  const config = at(metadata, 'ImageConfig');
  const describesImage = ['ImageID', 'DiffIDs'].some((field) => at(metadata, field));
  const hasNoSystem = describesImage && (label(at(metadata, 'OS', 'Family')) ?? 'none') === 'none';
  // An image that was rebuilt from scratch has no result for the system packages that it lost.
  const lostSystem = hasNoSystem && results.some((classes) => classes.includes('library'));
  return {
    ...resourceExtent(lostSystem ? [...results, ['system-package']] : results),
    architecture: architectureOf(at(config, 'architecture'), at(config, 'variant')),
  };
}

/** It does not name the checks that passed, so it speaks only of what its own standard showed before. */
export function complianceExtent(header: ReadonlyMap<unknown, unknown>): Extent {
  return { category: ['compliance', label(header.get('ID'))].filter(Boolean).join(':') };
}
