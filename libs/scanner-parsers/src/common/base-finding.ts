import type { ScannerFinding } from '../types';

type Essentials = Pick<ScannerFinding, 'assetKey' | 'location' | 'rule' | 'title' | 'severity'>;

/** A vulnerability of which nothing else is known, for a format to add to. */
export function baseFinding(essentials: Essentials): ScannerFinding {
  return {
    kind: 'vulnerability',
    description: null,
    cveIds: [],
    aliases: [],
    cweIds: [],
    cvssScore: null,
    cvssVector: null,
    package: null,
    installedVersion: null,
    fixedVersion: null,
    solution: null,
    evidence: null,
    firstSeenAt: null,
    needsCredentials: null,
    ...essentials,
  };
}
