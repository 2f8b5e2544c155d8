import { baseFinding } from './common/base-finding';
import { cveIdsIn, cweIdsIn } from './common/identifiers';
import { scoredCvss } from './common/ratings';
import { withDetection } from './detection/detect';
import type { ScannerFinding } from './types';

/** What a person says of a flaw, as after a penetration test. */
export interface ManualFields
  extends
    Pick<ScannerFinding, 'title' | 'severity'>,
    Partial<
      Pick<
        ScannerFinding,
        | 'location'
        | 'description'
        | 'solution'
        | 'evidence'
        | 'cveIds'
        | 'cweIds'
        | 'cvssScore'
        | 'cvssVector'
      >
    > {
  /** How the tester showed it. */
  method?: NonNullable<ScannerFinding['detection']>['method'];
}

/** Its rule is its title, so that one flaw on several assets has one fix and can have one exception. */
export function manualFinding(fields: ManualFields, firstSeenAt: string): ScannerFinding {
  const { title, severity, location = '', description = null, solution = null, evidence = null } = fields;
  const method = fields.method ?? null;
  const finding = withDetection(
    {
      ...baseFinding({ assetKey: '', location, rule: title, title, severity }),
      ...scoredCvss({ score: fields.cvssScore, vector: fields.cvssVector }),
      description,
      solution,
      evidence,
      cveIds: cveIdsIn(fields.cveIds ?? []),
      cweIds: cweIdsIn(fields.cweIds ?? []),
      firstSeenAt,
    },
    { method },
  );
  // Only the person knows how it was shown, so nothing is guessed from the words.
  const { method: _guessed, ...detection } = finding.detection ?? {};
  return { ...finding, detection: { ...detection, ...(method && { method }) } };
}
