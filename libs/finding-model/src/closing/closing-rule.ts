import { type Extent, type FindingClass, fixedKey, packageOfPurl } from '@trisage/scanner-parsers';
import type { Trail } from '../findings/history';
import { lookalikeTest } from '../findings/migrated';
import { isSystemPackage } from '../fixes/package-type';
import type { Observation } from '../reports/sighting';
import { type KeepOpenReason, KEEP_OPEN_REASONS } from './keep-open-reasons';
import { type MissingFinding, type ScanComparison, likelyFiltered } from './likely-filter';
import { isBehind } from './lines';
import type { LineScan } from './line-scans';

/** The rule for what a scan may close. For each missing finding, it gives the reason to keep it open, or null. */
export function keepOpenReasonsOf(comparison: ScanComparison): (KeepOpenReason | null)[] {
  const { lineScan, misses, shown, migratedIds } = comparison;
  const { extent = {}, credentials } = lineScan;
  const isUnauthenticated = credentials === 'failed' || credentials === 'none';
  const isFiltered = filterOf(extent);
  const seemsFiltered = likelyFiltered(comparison);
  const hasLookalike = lookalikeTest(
    misses.some(({ isOnlyMigrated }) => isOnlyMigrated) ? shown : [],
    migratedIds,
  );
  const isUnproven =
    extent.isUnproven ?? (extent.mayBeNarrowed === true && misses.length >= comparison.remaining);
  const unchecked = new Set(extent.unchecked);
  // The advisory behind a match is always loaded. That behind a migrated finding may not be yet.
  const lacksAdvisories = ({ package: named }: Observation): boolean =>
    lineScan.unloadedTypes?.includes(packageOfPurl(named?.purl ?? null)?.ecosystem ?? '') ?? false;
  const [fixed, files] = [new Set(extent.fixed), extent.scannedFiles && new Set(extent.scannedFiles)];
  return misses.map((miss) => {
    const { trail, observations } = miss;
    const isCalledFixed =
      fixed.size > 0 && observations.every((one) => fixed.has(fixedKey(one.flaw.rule, one)));
    const reasons: Record<KeepOpenReason, boolean> = {
      credentials: isUnauthenticated && trail.needsCredentials,
      remapped: observations.some(({ keyColumns }) => keyColumns !== extent.keyColumns),
      incomplete: extent.isIncomplete === true && !isCalledFixed,
      filter: observations.some(isFiltered),
      unchecked:
        observations.some(({ location }) => unchecked.has(location)) ||
        (trail.isMigrated === true && observations.some(lacksAdvisories)),
      migrated: miss.isOnlyMigrated && !isCalledFixed && (!isSurelyOf(miss, lineScan) || hasLookalike(miss)),
      class: observations.some((one) => extent.classes?.includes(classOf(one)) === false),
      unlisted: observations.every((one) => files?.has(one.package?.path ?? one.location) === false),
      likely_filter: !isCalledFixed && !lineScan.isOld && lineScan.scanner !== 'sbom' && seemsFiltered(miss),
      unidentified: lineScan.isUnidentified === true,
      older_release: !lineScan.isOld && isBehind(lineScan.release, trail.release),
      unknown_line:
        trail.isOld === true && lineScan.formerLine !== undefined && !wasMissedBefore(trail, lineScan),
      unproven: isUnproven && !isCalledFixed,
    };
    const applies = (reason: KeepOpenReason): boolean =>
      reasons[reason] && !(KEEP_OPEN_REASONS[reason].isOverridable && lineScan.isConfirmed);
    return (Object.keys(reasons) as KeepOpenReason[]).find(applies) ?? null;
  });
}

/** Whether a migrated finding would be in this scan if it were still there. */
function isSurelyOf({ trail, observations }: MissingFinding, lineScan: LineScan): boolean {
  // A project of Dependency-Track has one list of components, whatever that calls its subject.
  const isSameLine = trail.line === lineScan.line || trail.scanner === 'sbom';
  // The scan may list it under a virtual host, which is another asset.
  const isOnUnknownService = observations.some((one) => one.isLocationPartial && !one.package && !one.hit);
  return trail.tool === lineScan.tool && isSameLine && !isOnUnknownService;
}

/** An old finding's line is unknown. By a line's second scan, the finding's own line should have reported it again. */
function wasMissedBefore({ missedBy = [] }: Trail, lineScan: LineScan): boolean {
  return missedBy.some(({ line, at }) => line === (lineScan.line ?? '') && at < lineScan.at);
}

function filterOf(extent: Extent): (one: Observation) => boolean {
  const { severities, confidences, onlyFixable, locations, skipped = [], rules, failedRules } = extent;
  const [places, checks] = [locations && new Set(locations), rules && new Set(rules)];
  const failed = new Set(failedRules);
  const isAmong = (some: ReadonlySet<string>, rule: string): boolean =>
    some.has(rule) || some.has(rule.split(':', 1)[0] ?? rule);
  const folders = new Set(skipped.map((path) => path.replace(/\/$/, '')));
  const isSkipped = (path: string): boolean =>
    folders.size > 0 && path.split('/').some((_, at, all) => folders.has(all.slice(0, at + 1).join('/')));
  return ({ flaw, detection, fixedVersion, location, package: named }) =>
    severities?.includes(flaw.severity) === false ||
    (detection?.confidence != null && confidences?.includes(detection.confidence) === false) ||
    (onlyFixable === true && fixedVersion === null) ||
    places?.has(named?.path ?? location) === false ||
    isSkipped(named?.path ?? location) ||
    (checks !== undefined && !isAmong(checks, flaw.rule)) ||
    isAmong(failed, flaw.rule);
}

function classOf({ flaw, package: named, installedVersion, fixFacts }: Observation): FindingClass {
  if (flaw.kind !== 'vulnerability') return flaw.kind;
  const purls = named?.purl ? [named.purl] : [];
  const isSystem = isSystemPackage({ packageName: named?.name ?? null, purls, installedVersion, fixFacts });
  return isSystem ? 'system-package' : 'library';
}
