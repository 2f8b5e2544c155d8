import { asText, type JsonObject, parseTime } from '@trisage/text-streams';
import { parseWebUrl } from '../../common/locations';
import { Warnings } from '../../common/warnings';
import { siteCoverage } from '../../common/web-sites';
import type { ReportEvent, ScannerFinding } from '../../types';
import { instancesOf, severityOf, toFinding } from './alert';

/** Turns the fields and alerts of either layout into events. */
export class ZapReport {
  private readonly events: ReportEvent[] = [];
  private readonly warnings = new Warnings();
  private readonly origins = new Set<string | null>();
  private readonly site = new Map<string, string | null>();
  /** Held until the site ends, because JSON may name the site after its alerts. */
  private readonly pending: { finding: ScannerFinding; origin: string | null }[] = [];
  private created: string | null = null;
  private generated: string | null = null;

  readReportField(name: string, value: unknown): void {
    if (name === 'created') this.created = parseTime(asText(value));
    if (name === 'generated') this.generated = parseTime(asText(value));
  }

  readSiteField(name: string, value: unknown): void {
    this.site.set(name, asText(typeof value === 'boolean' ? String(value) : value));
  }

  readAlert(alert: JsonObject, line: number): void {
    const finding = toFinding(alert);
    if (!finding) return this.warnings.add('Alerts skipped for having no id or name', line);
    if (severityOf(alert) === null) this.warnings.add('Alerts with no rating', line);
    this.pending.push({ finding, origin: instancesOf(alert)[0]?.url.origin ?? null });
  }

  endSite(): void {
    const siteOrigin = this.siteOrigin();
    if (siteOrigin !== null) this.origins.add(siteOrigin);
    for (const { finding, origin: ownOrigin } of this.pending.splice(0)) {
      const origin = siteOrigin ?? ownOrigin;
      this.origins.add(origin);
      this.events.push({ type: 'finding', finding: { ...finding, assetKey: keyOf(origin) } });
    }
    this.site.clear();
  }

  takeEvents(): ReportEvent[] {
    return this.events.splice(0);
  }

  end(): ReportEvent[] {
    this.endSite();
    // `generated` is in the scanner's local time, with no zone.
    const scannedAt = this.created ?? this.generated;
    const assets = [...this.origins].map((origin): ReportEvent => ({
      type: 'asset',
      key: keyOf(origin),
      coverage: siteCoverage(origin, scannedAt),
    }));
    return [
      ...this.takeEvents(),
      ...assets,
      { type: 'report', facts: { scannedAt } },
      ...this.warnings.toEvents(),
    ];
  }

  private siteOrigin(): string | null {
    const [name = null, host, port, ssl] = ['name', 'host', 'port', 'ssl'].map((field) =>
      this.site.get(field),
    );
    const assembled = host ? `${ssl === 'true' ? 'https' : 'http'}://${host}:${port ?? ''}` : null;
    return (parseWebUrl(name) ?? parseWebUrl(assembled))?.origin ?? null;
  }
}

function keyOf(origin: string | null): string {
  return origin ?? 'site';
}
