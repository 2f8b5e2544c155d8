import { fixOf } from '../findings/details';
import type { Finding } from '../findings/finding';
import { actionOf } from './fix-action';
import { remedyOf } from './remedy';

/** `trisage`: nobody named a fix, and the action follows from the kind of flaw. */
export const FIX_SOURCES = ['scanner', 'catalog', 'trisage'] as const;
export type FixSource = (typeof FIX_SOURCES)[number];

export interface FindingFix {
  fixedVersion: string | null;
  fix: string | null;
  fixAvailable: boolean;
  fixSource: FixSource | null;
}

export function fixSourceOf({ details, fixBasis }: Finding): FixSource {
  if (fixBasis?.catalogVersions) return 'catalog';
  return fixOf(details) === null ? 'trisage' : 'scanner';
}

/** The scanner's fix, else the catalog's, else the plan's action. A package has one only if it can be upgraded. */
export function findingFixOf(finding: Finding): FindingFix {
  const { details, fixBasis } = finding;
  const fixedVersion = details.fixedVersion ?? fixBasis?.catalogVersions?.[0] ?? null;
  const fix = details.packageName
    ? (fixedVersion ?? details.solution ?? ownActionOf(finding, null))
    : (fixOf(details) ?? ownActionOf(finding, fixedVersion));
  return {
    fixedVersion,
    fix,
    fixAvailable: fix !== null,
    fixSource: fix === null ? null : fixSourceOf(finding),
  };
}

function ownActionOf(finding: Finding, version: string | null): string | null {
  const remedy = remedyOf(finding);
  if (
    !remedy ||
    remedy.kind === 'mitigate' ||
    (remedy.kind === 'system_packages' && finding.details.fixFacts?.endedRelease)
  )
    return null;
  const lead = { finding, remedy };
  return actionOf({ lead, all: [lead] }, version);
}
