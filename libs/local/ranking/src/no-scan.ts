import { UNCHECKED_REASONS } from '@trisage/advisory-matching';
import { distinct } from '@trisage/collections';
import type { CoveredAsset } from '@trisage/finding-model';
import { type FormatId, SHORTFALLS } from '@trisage/scanner-parsers';
import type { ReadInput } from './rank-input';
import type { AddedReport } from './report-findings';

/** These name each target that they reached. In the others, a clean scan may name nothing. */
const LISTS_TARGETS: readonly FormatId[] = ['nessus', 'qualys', 'openvas', 'nmap', 'zap', 'rapid7'];

const FAILURES: Partial<Record<FormatId, string>> = {
  sarif: 'it has no runs, or a run that failed or has no results section',
  cyclonedx: 'it is an SBOM with no vulnerabilities section',
  trivy: 'Trivy could not scan a resource of the cluster',
};

/** A file whose silence shows nothing. */
export interface NoScan {
  filename: string;
  reason: string;
  /** It reported something before it failed. */
  hasFindings: boolean;
}

export function noScansAmong(inputs: readonly ReadInput[]): NoScan[] {
  return inputs.flatMap((input) => {
    if ('list' in input) return [];
    if (input.matching) return shortfallOfMatching(input.filename, input.matching);
    const { format, assets, summary, warnings } = input.report;
    const reached = assets.filter(({ coverage }) => coverage.reachable).length;
    // Some hosts of a network are always down, but every run, document or workload should have worked.
    const hasFailed = FAILURES[format]
      ? reached < assets.length
      : reached === 0 && (assets.length > 0 || LISTS_TARGETS.includes(format));
    const reason = hasFailed
      ? (FAILURES[format] ?? 'the scanner reached no target, or did not finish')
      : (statedShortfall(warnings) ?? assets.map((asset) => shortfallOf(format, asset)).find(Boolean));
    if (!reason) return [];
    return { filename: input.filename, reason, hasFindings: summary.totalFindings > summary.severity.info };
  });
}

/** A page or a failed run may name no asset at all, so its reader says so in a warning. */
function statedShortfall(warnings: readonly string[]): string | undefined {
  return Object.values(SHORTFALLS)
    .find((warning) => warnings.includes(warning))
    ?.replace(/^The/, 'the');
}

/** What is left unmatched may hold anything, so the gate cannot judge it even if it has findings. */
function shortfallOfMatching(
  filename: string,
  { checked, missing, systemUnchecked }: NonNullable<AddedReport['matching']>,
): NoScan[] {
  const ecosystems = distinct(missing.map((release) => release.split(':', 1)[0])).join();
  const reason =
    missing.length > 0
      ? `the advisories for ${missing.join(', ')} are not loaded, which \`trisage sync --ecosystems "${ecosystems}"\` fetches`
      : checked === 0
        ? 'none of its components could be checked'
        : systemUnchecked &&
          `none of its system packages could be checked, because ${UNCHECKED_REASONS[systemUnchecked]}`;
  return reason ? [{ filename, reason, hasFindings: false }] : [];
}

function shortfallOf(
  format: FormatId,
  { coverage: { asset, extent }, items, sightings }: CoveredAsset,
): string | null {
  if (items > 0 && sightings().every(({ isStatement }) => isStatement)) return 'it holds only VEX statements';
  // A report of what a pull request changed is incomplete too, but is just what a gate wants.
  if (LISTS_TARGETS.includes(format) && extent?.isIncomplete) return 'it is only a part of an export';
  if (extent?.classes?.length !== 0) return null;
  if (format === 'cyclonedx') return 'Trivy writes the same SBOM without scanning, so use its JSON format';
  // A clean scan for secrets has no results either, but a system's packages always have one.
  return asset.os === null ? null : "it has no result for the system's packages";
}
