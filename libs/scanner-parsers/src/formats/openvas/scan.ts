import { hostAsset } from '../../common/assets';
import type { Oddities } from '../../common/oddities';
import type { ReportTimes } from '../../common/report-times';
import { label } from '../../common/texts';
import type { Coverage, ScannerFinding } from '../../types';
import { dismissalOf, type OpenVasResult, severityOf, toFinding } from './result';

export interface OpenVasHost {
  /** The names under which it was tested. */
  names: Set<string>;
  resolvedName: string | null;
  os: string | null;
  /** As the report writes them. */
  times: Set<string | null>;
  reachable: boolean;
  credentials: Coverage['credentials'];
}

const PING = '1.3.6.1.4.1.25623.1.0.100315';
const LOGIN_OUTCOME = /\bLogin (Successful|Failed) For Authenticated Checks/i;

/** What a report's results say about its hosts and about the kind of scan. */
export class OpenVasScan {
  private readonly hosts = new Map<string, OpenVasHost>();
  private onlyCveRules: boolean | null = null;

  constructor(private readonly oddities: Oddities) {}

  /**
   * Reports do not name their scan configuration. But the CVE scanner's results share no rule with those of
   * a real scan, so under one policy each would close the other's.
   */
  get policy(): string | null {
    return this.onlyCveRules ? 'CVE scanner' : null;
  }

  host(key: string): OpenVasHost {
    let host = this.hosts.get(key);
    if (!host) {
      host = {
        names: new Set(),
        resolvedName: null,
        os: null,
        times: new Set(),
        reachable: true,
        credentials: null,
      };
      this.hosts.set(key, host);
    }
    return host;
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

    const dismissal = dismissalOf(result);
    if (dismissal) return this.leaveOut(`Results left out as ${dismissal}`, result);
    if (severityOf(result) === null)
      this.oddities.note('Results with no rating, taken as informational', result.line);
    return toFinding(result, key, rule);
  }

  assets(times: ReportTimes, fallbackTime: string | null = null): [string, Coverage][] {
    return [...this.hosts].map(([key, host]) => [
      key,
      {
        // Sorted, because the order of results differs from scan to scan.
        asset: { ...hostAsset([...[...host.names].sort(), host.resolvedName, key]), os: host.os },
        scannedAt: times.latest(host.times) ?? times.instant(fallbackTime),
        reachable: host.reachable,
        credentials: host.credentials,
      },
    ]);
  }

  private learnFrom(result: OpenVasResult, host: OpenVasHost, scannedAt: string | null): void {
    if (result.hostname) host.names.add(result.hostname);
    host.times.add(scannedAt);
    if (result.oid === PING && /\bdead\b/i.test(result.output ?? '')) host.reachable = false;
    const outcome = LOGIN_OUTCOME.exec(result.name ?? '')?.[1];
    if (outcome) this.noteLogin(host, outcome.toLowerCase() === 'successful');
  }

  private leaveOut(why: string, { line }: OpenVasResult): null {
    this.oddities.note(why, line);
    return null;
  }
}
