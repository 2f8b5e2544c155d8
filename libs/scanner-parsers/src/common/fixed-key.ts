import type { ScannerFinding } from '../types';
import { shortHash } from './hits';

type Place = Pick<ScannerFinding, 'location' | 'package' | 'installedVersion' | 'hit'>;

/** How `Extent.fixed` names an item. A fix in one manifest, or of one version, says nothing of another. */
export function fixedKey(rule: string, { location, package: named, installedVersion, hit }: Place): string {
  // A host's check is one item whatever version it printed, and a fixed one may have no output.
  return shortHash([rule, location, named?.path, named && installedVersion, hit?.fingerprint].join('\n'));
}
