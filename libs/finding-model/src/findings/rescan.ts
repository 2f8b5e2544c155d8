import { distinct, memoize } from '@trisage/collections';
import { afterEvent, type Asset } from '../assets/asset';
import { platformOf } from '../fixes/fix-basis';
import type { AssetScan } from '../reports/match-assets';
import { digestOf } from '../reports/prepare-report';
import { scanSourceKey } from '../reports/scan';
import type { Flaw, Sighting } from '../reports/sighting';
import { type Finding, isClosed } from './finding';
import { isAdvisory } from './finding-index';
import type { Trail } from './history';
import { canExtend } from './reconcile';

// A rescan mostly repeats the last scan. A short key on each finding tells which ones it leaves as they are
// stored, so that those need not be read. Folding the rest gives what folding all of them would.

const CLOSED = '';

/** Null for a finding that every scan of its asset must read, such as one that two scanners show. */
export function rescanKeyOf(finding: Finding): string | null {
  const { history, details, latestScans } = finding;
  const [trail] = history.trails;
  const isPlain = history.trails.length === 1 && !history.origin && history.statementId === undefined;
  if (!trail || !isPlain || !details.sightingDigest || details.suppression || details.hits) return null;
  if (trail.gap || trail.isOld || trail.isMigrated || trail.isStatement || trail.part !== undefined)
    return null;
  // Its stored form changes when this stops being true.
  const isInLatestScan = trail.lastSeen === latestScans[scanSourceKey(trail)];
  if (isClosed(finding)) {
    const mayGainCves = details.cveIds.length === 0 && (details.aliases.length > 0 || isAdvisory(details));
    return isInLatestScan || mayGainCves ? null : CLOSED;
  }
  if (!isInLatestScan || trail.gone) return null;
  return `${trail.observationIds[0]} ${sourceDigestOf(trail)}${Number(trail.needsCredentials)}${cvesDigestOf(details)}${details.sightingDigest}`;
}

export interface RescanComparison {
  /** The observation of each finding that stays as it is, by its sighting's digest. */
  unchanged: Map<string, number>;
  /** The findings that must be read. */
  findingIds: number[];
  /** These must be read only if they have one of the `names`, in any letter case, as their rule, a CVE or an alias. */
  closedIds: number[];
  names: string[];
}

export function compareRescan(
  { asset, scan, further = [] }: Pick<AssetScan, 'asset' | 'scan' | 'further'>,
  sightings: readonly Sighting[],
  flawOf: (sighting: Sighting) => Flaw,
  stored: readonly { id: number; rescanKey: string | null }[],
): RescanComparison {
  const [section, ...others] = scan.sections ?? [];
  if (
    !section ||
    others.length + further.length > 0 ||
    !keepsAsset(asset, scan) ||
    sightings.some(({ isStatement }) => isStatement)
  )
    return { unchanged: new Map(), findingIds: stored.map(({ id }) => id), closedIds: [], names: [] };

  const held = new Map<string, { id: number; observationId: number }>();
  for (const { id, rescanKey } of stored) {
    const [observationId, key] = rescanKey?.split(' ') ?? [];
    if (key) held.set(key, { id, observationId: Number(observationId) });
  }
  const source = sourceDigestOf({ ...scan, ...section });
  const compared = sightings.map((sighting) => {
    const flaw = flawOf(sighting);
    const needsCredentials = sighting.needsCredentials ?? section.credentials === 'used';
    return {
      sighting,
      flaw,
      same: held.get(`${source}${Number(needsCredentials)}${cvesDigestOf(flaw)}${sighting.digest}`),
    };
  });

  // A new sighting can join a finding of its own rule or, if both are advisories, one at its location.
  const changed = compared.filter(({ same }) => !same);
  const rules = new Set(changed.map(({ flaw }) => flaw.rule));
  const locations = new Set(
    changed.flatMap(({ flaw, sighting }) => (isAdvisory(flaw) ? sighting.location : [])),
  );
  const unchanged = new Map<string, number>();
  const unchangedIds = new Set<number>();
  for (const { sighting, flaw, same } of compared) {
    if (!same || rules.has(flaw.rule) || locations.has(sighting.location)) continue;
    unchanged.set(sighting.digest, same.observationId);
    unchangedIds.add(same.id);
  }
  return {
    unchanged,
    findingIds: stored.flatMap(({ id, rescanKey }) =>
      rescanKey === CLOSED || unchangedIds.has(id) ? [] : id,
    ),
    closedIds: stored.flatMap(({ id, rescanKey }) => (rescanKey === CLOSED ? id : [])),
    names: changed.flatMap(({ flaw }) => [flaw.rule, ...flaw.aliases, ...flaw.cveIds]),
  };
}

/** The scan is the latest, and changes nothing about the asset that its findings hold a copy of. */
function keepsAsset(asset: Asset, scan: AssetScan['scan']): boolean {
  if (!canExtend(asset, scan.at)) return false;
  const next = afterEvent(asset, { ...scan, id: 0, mayClose: false, observationIds: [] });
  return next.name === asset.name && platformOf(next) === platformOf(asset);
}

/** An advisory's CVEs come from the catalog, so they can change while its sighting stays the same. */
function cvesDigestOf(flaw: Pick<Flaw, 'rule' | 'aliases' | 'cveIds'>): string {
  const isNamed = flaw.aliases.length > 0 || isAdvisory(flaw);
  return isNamed ? shortDigestOf(distinct(flaw.cveIds).sort().join()) : '';
}

type Source = Pick<Trail, 'scanner' | 'tool' | 'scope' | 'line' | 'release' | 'build'>;

function sourceDigestOf({ scanner, tool, scope, line, release, build }: Source): string {
  return shortDigestOf(scanner, tool, scope, line ?? null, release ?? null, build ?? null);
}

const shortDigestOf = memoize((...texts: (string | null)[]) =>
  digestOf(texts.map((text) => text ?? '')).slice(0, 11),
);
