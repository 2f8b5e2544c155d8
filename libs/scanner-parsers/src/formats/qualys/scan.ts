import { getOrCreate } from '@trisage/collections';
import { checkLimit } from '@trisage/text-streams';
import { hostAsset, isFullName, newAsset } from '../../common/assets';
import { BufferedReport } from '../../common/buffered-report';
import { fixedKey } from '../../common/fixed-key';
import { NO_CVSS } from '../../common/ratings';
import { label } from '../../common/texts';
import type { AssetCoverage, Extent, ReportEvent, ScannedAsset, ScannerFinding, Severity } from '../../types';
import { addressesIn } from './address-ranges';
import { type Definition, LEVELS, readDefinition, readSeverity } from './definition';
import { isFixed, isInformation, readDetection, readQid, withDefinition } from './detection';
import type { Fields } from './fields';

export interface QualysAsset extends Omit<AssetCoverage, 'scannedAt'> {
  key: string;
  /** As the report writes them. */
  times: Set<string | null>;
  /** For a virtual host, the host whose scan it was part of. */
  machine?: QualysAsset;
  /** The report lists it only as having nothing that passes a filter. */
  isFilteredOut?: boolean;
  /** In a list of changes, the `fixedKey` of each fixed detection. */
  fixed?: string[];
}

export const ADDRESS = ['IP', 'IP_ADDRESS', 'ASSET_IPV4', 'IPV6', 'ASSET_IPV6'];
export const HOST_NAME = [
  'DNS',
  'DNS_NAME',
  'HOSTNAME',
  'ASSET_NAME',
  'NETBIOS',
  'NETBIOS_NAME',
  'NETBIOS_HOSTNAME',
];
const LAST_SEEN = [
  ...['LAST_VM_SCANNED_DATE', 'LAST_SCAN_DATETIME', 'LAST_SCAN', 'LAST_TIME_TESTED', 'LAST_FOUND'],
  ...['LAST_DETECTED', 'LAST_FOUND_DATETIME', 'LAST_TIME_DETECTED', 'DETECTION_DATE'],
];
// The QIDs that tell how signing in to Unix and to Windows went.
const SIGN_IN_QIDS = new Map<string, AssetCoverage['credentials']>([
  ['38307', 'used'],
  ['70053', 'used'],
  ['105053', 'failed'],
  ['105015', 'failed'],
  ['105297', 'none'],
  ['105296', 'none'],
]);
const SIGN_IN_RANKS: readonly AssetCoverage['credentials'][] = [null, 'none', 'failed', 'used'];
const MAX_LISTED_HOSTS = 65_536;

/** Gathers a report of any layout. Definitions may follow the detections, in a glossary. */
export class QualysScan {
  readonly report = new BufferedReport();
  policy: string | null = null;
  /** As the report writes it. */
  launchedAt: string | null = null;
  extent: Extent = {};
  private readonly assets = new Map<string, QualysAsset>();
  private readonly definitions = new Map<string, Definition>();
  private readonly unrated = new Map<ScannerFinding, number>();
  private readonly ratings = new Set<Severity>();
  private readonly firstLines = new Map<string, number>();
  private detections = 0;
  private listedHosts = 0;
  private finished = true;

  /** A scan that stopped early may not have tested a host fully, so its silence proves nothing. */
  noteStatus(status: string | null, line: number): void {
    this.finished = !/cancel|interrupt|paus|error|running/i.test(status ?? '');
    if (!this.finished) this.report.warnings.add('Unfinished scans, which close nothing', line);
  }

  /** Null when the fields name no host. */
  host(fields: Fields): QualysAsset | null {
    const names = HOST_NAME.map((name) => fields.get(name)).filter(
      (name) => !/^no .*name$/i.test(name ?? ''),
    );
    const addresses = ADDRESS.flatMap((name) => fields.get(name)?.split(/[\s,]+/) ?? []);
    const asset = hostAsset([...names, ...addresses]);
    if (asset.name === null) return null;
    const host = this.cover([...new Set([asset.name, ...asset.addresses])].join(' '), asset);
    host.asset.os ??= label(fields.get('OS', 'OPERATING_SYSTEM'));
    if (/agent/i.test(fields.get('TRACKING_METHOD') ?? '')) host.credentials = 'used';
    this.noteTime(host, fields);
    return host;
  }

  site(key: string, origin: string | null): QualysAsset {
    return this.cover(key, newAsset('site', label(origin)));
  }

  /** Hosts that a report lists only by address, as clean or as not reached. */
  listHosts(list: string, reachable: boolean, line: number, isFilteredOut = false): void {
    const addresses = addressesIn(list, MAX_LISTED_HOSTS - this.listedHosts);
    if (!addresses) return this.report.warnings.add('Lists of addresses skipped as too long', line);
    this.listedHosts += addresses.length;
    for (const address of addresses)
      if (!this.assets.has(address))
        Object.assign(this.cover(address, hostAsset([address])), { reachable, isFilteredOut });
  }

  /** `inline`: from a detection's own fields, whose CVEs, score and level need not hold for the QID's others. */
  define(fields: Fields, inline = false): void {
    const qid = readQid(fields);
    if (qid === null || this.definitions.get(qid)?.title) return;
    const definition = readDefinition(fields);
    const own = { cveIds: [], severity: null, cvss: NO_CVSS };
    this.definitions.set(qid, inline ? { ...definition, ...own } : definition);
  }

  /** `repeats`: whether the layout may give one detection several times, once for each CVE or instance. */
  detect(fields: Fields, covered: QualysAsset | null, repeats = false): void {
    const { warnings, times } = this.report;
    const qid = readQid(fields);
    if (!covered || qid === null)
      return warnings.add(`Detections skipped for naming no ${covered ? 'QID' : 'host'}`, fields.line);
    this.noteTime(covered, fields);
    const host = this.virtualHost(covered, fields) ?? covered;
    const { key } = host;
    if (isFixed(fields) && this.extent.fixed)
      (host.fixed ??= []).push(fixedKey(qid, readDetection(fields, key, qid, false)));
    if (isFixed(fields)) return warnings.add('Detections left out as fixed', fields.line);
    this.noteSignIn(covered, qid, fields);

    const finding = readDetection(fields, key, qid, covered.asset.kind === 'site');
    if (isInformation(fields)) finding.severity = 'info';
    else if (readSeverity(fields) === null) this.unrated.set(finding, fields.line);
    if (readSeverity(fields) !== null) this.ratings.add(finding.severity);
    if (!this.firstLines.has(qid)) this.firstLines.set(qid, fields.line);
    times.note(finding.firstSeenAt, fields.line);
    const place = finding.location || fields.get('PROTOCOL')?.toLowerCase();
    this.report.add(repeats ? [key, place, qid].join('\n') : String(this.detections++), finding);
  }

  /** `sameAs` maps the keys of assets that turned out to be others. */
  events(sameAs: ReadonlyMap<string, string> = new Map()): Iterable<ReportEvent[]> {
    const { warnings, times } = this.report;
    for (const [finding, line] of this.unrated) {
      const severity = this.definitions.get(finding.rule)?.severity;
      if (severity) this.ratings.add((finding.severity = severity));
      else finding.detection = { ...finding.detection, unrated: true };
      if (!severity) warnings.add('Detections with no rating', line);
    }
    for (const [qid, line] of this.firstLines)
      if (!this.definitions.get(qid)?.title) warnings.add('QIDs that the report does not describe', line);
    const launchedAt = times.instant(this.launchedAt);
    // Virtual hosts share their machine's times.
    const latest = new Map(
      [...this.assets.values()].map((one) => [one, launchedAt ?? times.latest(one.times)]),
    );
    const assets = [...this.assets.values()]
      .filter(({ key }) => !sameAs.has(key))
      .map(
        (covered) =>
          [covered.key, this.coverageOf(covered, latest.get(covered.machine ?? covered) ?? null)] as const,
      );
    return this.report.events(assets, this.policy, (finding) => ({
      ...withDefinition(finding, this.definitions.get(finding.rule)),
      assetKey: sameAs.get(finding.assetKey) ?? finding.assetKey,
    }));
  }

  private coverageOf(covered: QualysAsset, scannedAt: string | null): AssetCoverage {
    const { reachable, credentials, isFilteredOut } = covered.machine ?? covered;
    // The filter is not stated, but lets through at least the ratings that other hosts' detections have.
    const lowest = LEVELS.findIndex((level) => this.ratings.has(level));
    const extent = {
      ...(isFilteredOut && lowest > 0 && { severities: LEVELS.slice(lowest) }),
      ...this.extent,
      ...(covered.fixed && { fixed: covered.fixed }),
    };
    return {
      asset: covered.asset,
      scannedAt,
      reachable: reachable && this.finished,
      credentials,
      ...(Object.keys(extent).length > 0 && { extent }),
    };
  }

  /** A detection names the virtual host that it was made on, if that is not the host's own name. */
  private virtualHost(machine: QualysAsset, fields: Fields): QualysAsset | null {
    const name = label(fields.get('FQDN'))?.toLowerCase() ?? null;
    const { kind, name: own, aliases, addresses, os } = machine.asset;
    if (kind !== 'host' || !isFullName(name) || [own, ...aliases].includes(name)) return null;
    const asset = { ...hostAsset([name]), addresses, os, formerName: own ?? undefined };
    return Object.assign(this.cover(`${machine.key} ${name}`, asset), { machine });
  }

  private cover(key: string, asset: ScannedAsset): QualysAsset {
    const create = (): QualysAsset => ({ key, asset, reachable: true, credentials: null, times: new Set() });
    const covered = getOrCreate(this.assets, key, create);
    checkLimit('assets', this.assets.size);
    return covered;
  }

  private noteTime(covered: QualysAsset, fields: Fields): void {
    covered.times.add(this.report.times.note(fields.get(...LAST_SEEN), fields.line));
  }

  private noteSignIn(covered: QualysAsset, qid: string, fields: Fields): void {
    const outcome = SIGN_IN_QIDS.get(qid);
    // Windows reports an anonymous connection under the same QID as a real sign-in.
    if (!outcome || /null session|User Name\s+\(none\)/i.test(fields.get('RESULT', 'RESULTS') ?? '')) return;
    if (SIGN_IN_RANKS.indexOf(outcome) > SIGN_IN_RANKS.indexOf(covered.credentials))
      covered.credentials = outcome;
  }
}
