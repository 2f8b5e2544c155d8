import { parseWebUrl } from '../../common/locations';
import { label } from '../../common/texts';
import type { AssetCoverage, ReportEvent } from '../../types';
import type { Fields } from './fields';
import type { QualysAsset, QualysScan } from './scan';

/** Gives each web detection its site. Those with no URL belong to their application, described only at the end. */
export class WebApplications {
  /** By the application's name, which is empty in a report that does not group by application. */
  private readonly unplaced = new Map<string, QualysAsset>();
  private readonly firstSites = new Map<string, QualysAsset>();
  private readonly described = new Map<string, QualysAsset>();
  private readonly sites = new Set<QualysAsset>();
  private readonly scans: { application: string; endedAt: string | null; status: string; signIn: string }[] =
    [];
  private readonly profiles = new Set<string | null>();

  constructor(private readonly scan: QualysScan) {}

  detect(fields: Fields, application: string): void {
    let site = this.siteOf(fields);
    if (!site) this.unplaced.set(application, (site = this.scan.site(`application ${application}`, null)));
    else if (!this.firstSites.has(application)) this.firstSites.set(application, site);
    this.scan.detect(fields, site);
  }

  describeApplication(fields: Fields): void {
    const site = this.siteOf(fields);
    if (!site) return;
    site.asset.os = label(fields.get('OPERATING_SYSTEM'));
    this.described.set(fields.get('WEB_APPLICATION_NAME', 'NAME') ?? '', site);
  }

  describeScan(fields: Fields): void {
    this.profiles.add(label(fields.get('PROFILE')));
    this.scans.push({
      application: fields.get('WEB_APPLICATION') ?? '',
      endedAt: this.scan.report.times.note(fields.get('END_DATE', 'START_DATE'), fields.line),
      status: fields.get('STATUS') ?? '',
      signIn: fields.get('AUTHENTICATION_STATUS') ?? '',
    });
  }

  events(): Iterable<ReportEvent[]> {
    const sameAs = new Map<string, string>();
    for (const [application, standIn] of this.unplaced) {
      const site = this.mainSite(application);
      if (!site) continue;
      sameAs.set(standIn.key, site.key);
      for (const time of standIn.times) site.times.add(time);
    }
    for (const { application, endedAt, status, signIn } of this.scans) {
      // One application may span several origins.
      for (const site of this.scans.length === 1 ? this.sites : [this.mainSite(application)]) {
        if (!site) continue;
        site.times.add(endedAt);
        site.reachable = !/no host|no web|cancel|error|limit/i.test(status);
        site.credentials = credentialsOf(signIn);
      }
    }
    if (this.profiles.size === 1) [this.scan.policy = null] = this.profiles;
    return this.scan.events(sameAs);
  }

  private mainSite(application: string): QualysAsset | undefined {
    const [first] = this.described.values();
    return (
      this.described.get(application) ??
      (application === '' ? first : undefined) ??
      this.firstSites.get(application)
    );
  }

  private siteOf(fields: Fields): QualysAsset | null {
    const origin = parseWebUrl(fields.get('URL'))?.origin;
    const site = origin ? this.scan.site(origin, origin) : null;
    if (site) this.sites.add(site);
    return site;
  }
}

function credentialsOf(status: string): AssetCoverage['credentials'] {
  if (/fail|partial|not used/i.test(status)) return 'failed';
  if (/^success/i.test(status)) return 'used';
  return /^no/i.test(status) ? 'none' : null;
}
