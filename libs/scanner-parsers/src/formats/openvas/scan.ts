import { getOrCreate } from '@trisage/collections';
import { checkLimit } from '@trisage/text-streams';
import { hostAsset, isFullName, namesOfTarget } from '../../common/assets';
import { statedExtent } from '../../common/extent';
import type { ReportTimes } from '../../common/report-times';
import { label } from '../../common/texts';
import type { Warnings } from '../../common/warnings';
import { detectedProducts, productsIn } from '../../components/detected-products';
import type { AssetCoverage, Extent, ReportEvent, ScannerFinding } from '../../types';
import { isScannerError, type OpenVasResult, severityOf, toFinding } from './result';

export interface OpenVasHost {
  /** The names under which it was tested. */
  names: Set<string>;
  resolvedName: string | null;
  /** Its tests that failed or timed out. */
  failedRules: Set<string>;
  /** Some results name no virtual host. */
  hasOwnResults: boolean;
  os: string | null;
  /** The CPE names of what was detected on it. */
  products: Set<string>;
  /** As the report writes them. */
  times: Set<string | null>;
  reachable: boolean;
  credentials: AssetCoverage['credentials'];
}

const USUAL_NAMES = 5;
const PING = '1.3.6.1.4.1.25623.1.0.100315';
const CPE_INVENTORY = '1.3.6.1.4.1.25623.1.0.810002';
const LOGIN_OUTCOME = /\bLogin (Successful|Failed) For Authenticated Checks/i;

/** What a report's results say about its hosts and about the kind of scan. */
export class OpenVasScan {
  readonly hosts = new Map<string, OpenVasHost>();
  private onlyCveRules: boolean | null = null;

  constructor(private readonly warnings: Warnings) {}

  /**
   * Reports do not name their scan configuration. But the CVE scanner's results share no rule with those of
   * a real scan, so under one policy each would close the other's.
   */
  get policy(): string | null {
    return this.onlyCveRules ? 'CVE scanner' : null;
  }

  host(key: string): OpenVasHost {
    checkLimit('assets', this.hosts.size);
    return getOrCreate(this.hosts, key, () => ({
      names: new Set(),
      resolvedName: null,
      failedRules: new Set(),
      hasOwnResults: false,
      os: null,
      products: new Set(),
      times: new Set(),
      reachable: true,
      credentials: null,
    }));
  }

  noteName(host: OpenVasHost, name: string | null | undefined): void {
    if (name) host.names.add(name.toLowerCase());
  }

  noteProducts(host: OpenVasHost, text: string | null | undefined): void {
    for (const { cpe } of productsIn(text)) host.products.add(cpe);
  }

  /** An address's products go to the first of the assets that it was tested as. */
  products(assets: readonly [string, AssetCoverage][]): ReportEvent[] {
    const keys = new Map(assets.toReversed().map(([key]) => [key.split(' ', 1)[0], key]));
    return [...this.hosts].flatMap(([address, { products }]) =>
      detectedProducts(
        keys.get(address) ?? address,
        [...products].map((cpe) => ({ cpe })),
      ),
    );
  }

  /** One protocol's sign-in is enough: scans often try SMB and SSH on every host. */
  noteLogin(host: OpenVasHost, succeeded: boolean): void {
    if (host.credentials !== 'used') host.credentials = succeeded ? 'used' : 'failed';
  }

  /** Null for a result that is left out. `scannedAt` is as the report writes it. */
  read(result: OpenVasResult, scannedAt: string | null = null): ScannerFinding | null {
    const key = label(result.address ?? result.hostname);
    const rule = label(result.oid ?? result.name);
    if (key === null || rule === null)
      return this.leaveOut(`Results skipped for naming no ${key === null ? 'host' : 'test'}`, result);
    this.learnFrom(result, this.host(key), scannedAt);
    this.onlyCveRules = this.onlyCveRules !== false && rule.startsWith('CVE-');

    if (isScannerError(result)) {
      this.host(key).failedRules.add(rule);
      return this.leaveOut('Results left out as errors of the scanner', result);
    }
    const finding = toFinding(result, keyOf(key, virtualHostOf(result)), rule);
    if (severityOf(result) === null && !finding.suppression)
      this.warnings.add('Results with no rating', result.line);
    return finding;
  }

  /** One for each name under which an address was tested. */
  assets(
    times: ReportTimes,
    fallbackTime: string | null = null,
    extent: Extent = {},
  ): [string, AssetCoverage][] {
    let repeatedNames = 0;
    return [...this.hosts].flatMap(([address, host]) => {
      // Sorted, because the order of results differs from scan to scan.
      const names = [...host.names].sort();
      const virtual = names.filter(isFullName);
      const failedRules = host.failedRules.size > 0 ? [...host.failedRules] : undefined;
      const scannedAt = times.latest(host.times) ?? times.instant(fallbackTime);
      const allNames = [...names, host.resolvedName];
      const shortNames = allNames.filter((name) => !isFullName(name));
      // Each virtual host repeats them.
      checkLimit(
        'repeatedIds',
        (repeatedNames += virtual.length * Math.max(0, shortNames.length - USUAL_NAMES)),
      );
      const covering = (name: string | null): AssetCoverage => ({
        asset: {
          ...hostAsset([...namesOfTarget(name, name === null ? allNames : shortNames), address]),
          os: host.os,
        },
        scannedAt,
        reachable: host.reachable,
        credentials: host.credentials,
        ...statedExtent({ ...extent, failedRules }),
      });
      const main = virtual.find((name) => name === host.resolvedName?.toLowerCase()) ?? virtual[0] ?? null;
      const own: [string, AssetCoverage][] =
        host.hasOwnResults || main === null ? [[address, covering(main)]] : [];
      return [
        ...own,
        ...virtual.map((name): [string, AssetCoverage] => [keyOf(address, name), covering(name)]),
      ];
    });
  }

  private learnFrom(result: OpenVasResult, host: OpenVasHost, scannedAt: string | null): void {
    this.noteName(host, result.hostname);
    host.hasOwnResults ||= virtualHostOf(result) === null;
    host.times.add(scannedAt);
    this.noteProducts(host, result.oid === CPE_INVENTORY ? result.output : result.product);
    if (result.oid === PING && /\bdead\b/i.test(result.output ?? '')) host.reachable = false;
    const outcome = LOGIN_OUTCOME.exec(result.name ?? '')?.[1];
    if (outcome) this.noteLogin(host, outcome.toLowerCase() === 'successful');
  }

  private leaveOut(why: string, { line }: OpenVasResult): null {
    this.warnings.add(why, line);
    return null;
  }
}

function virtualHostOf({ hostname }: OpenVasResult): string | null {
  return isFullName(hostname) ? hostname.toLowerCase() : null;
}

function keyOf(address: string, virtualHost: string | null): string {
  return virtualHost === null ? address : `${address} ${virtualHost}`;
}
