import type { Extent, FindingClass } from '@trisage/scanner-parsers';
import type { Trail } from '../findings/history';
import { isSystemPackage } from '../fixes/package-type';
import type { Observation } from '../reports/sighting';
import { type Gap, GAPS } from './gaps';
import { type Absence, likelyFiltered } from './likely-filter';
import { isBehind } from './lines';
import type { Look } from './looks';

/** The one rule for what a scan may close. It gives each miss the reason why it proves nothing, or null if it does. */
export function gapsOf(absence: Absence): (Gap | null)[] {
  const { look, misses } = absence;
  const { extent = {}, credentials } = look;
  const isBlind = credentials === 'failed' || credentials === 'none';
  const isFiltered = filterOf(extent);
  const seemsFiltered = likelyFiltered(absence);
  return misses.map((miss) => {
    const { trail, observations } = miss;
    const gaps: Record<Gap, boolean> = {
      credentials: isBlind && trail.needsCredentials,
      incomplete: extent.isIncomplete === true,
      filter: observations.some(isFiltered),
      class: observations.some((one) => extent.classes?.includes(classOf(one)) === false),
      likely_filter: !look.isOld && seemsFiltered(miss),
      unidentified: look.isUnidentified === true,
      older_release: !look.isOld && isBehind(look.release, trail.release),
      unknown_line: trail.isOld === true && look.formerLine !== undefined && !wasMissedBefore(trail, look),
    };
    const applies = (gap: Gap): boolean => gaps[gap] && !(GAPS[gap].isDoubt && look.isConfirmed);
    return (Object.keys(gaps) as Gap[]).find(applies) ?? null;
  });
}

/** Between two scans of one line, the line that the finding belongs to has had its turn to show it. */
function wasMissedBefore({ missedBy = [] }: Trail, look: Look): boolean {
  return missedBy.some(({ line, at }) => line === (look.line ?? '') && at < look.at);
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
