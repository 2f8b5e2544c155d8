import { asNumber, asText, asTexts, type JsonObject, parseTime } from '@trisage/text-streams';
import { hostAsset } from '../../common/assets';
import { evidenceOf } from '../../common/evidence';
import { jsonListParser, type ListDocument, type ListItem, type ListReader } from '../../common/json-lists';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import { packageFinding } from '../../common/package-finding';
import type { ReportBuilder } from '../../common/report-builder';
import { statedAdvisory, statedPackage } from '../../common/stated-advisory';
import { label } from '../../common/texts';
import type { ScannerFinding, ScannerFormat } from '../../types';

const SIGNATURES = ['value.', ''].flatMap((list) => [
  [`${list}cveId`, `${list}machineId`],
  [`${list}cveId`, `${list}deviceId`],
]);
const SERVICE = /securitycenter|security\.microsoft|windowsDefenderATP/i;

export const defender: ScannerFormat = {
  id: 'defender',
  name: 'Microsoft Defender JSON',
  extensions: ['.json'],
  detect(head) {
    const outline = jsonOutline(head);
    const isEmpty = outline.has('value') && ![...outline.keys()].some((key) => key.startsWith('value.'));
    return (
      matchesAnySignature(outline, SIGNATURES) ||
      (isEmpty && SERVICE.test(outline.get('@odata.context') ?? ''))
    );
  },
  parse: jsonListParser('a Microsoft Defender export', (report) => new DefenderReader(report)),
};

class DefenderReader implements ListReader {
  readonly lists = ['value'];
  readonly mayBeEmpty = true;
  private rows = 0;
  private total = 0;
  private hasNextPage = false;

  constructor(private readonly report: ReportBuilder) {}

  read(row: JsonObject, { line }: Pick<ListItem, 'line'>): void {
    this.rows++;
    const key = label(row['deviceId'] ?? row['machineId']) ?? label(row['deviceName']);
    if (key === null) return this.report.warnings.add('Rows skipped for naming no device', line);
    if (!this.report.covers(key)) {
      const os = label(asTexts([row['osPlatform'], row['osVersion']]).join(' '));
      // The id is a name too, because one of the routes gives no other.
      this.report.cover(key, { ...hostAsset([label(row['deviceName']), key]), os });
    }
    // Only the list of changes has a status.
    const status = asText(row['status'])?.toLowerCase();
    if (status) this.report.markIncomplete('changes');
    const id = label(row['cveId']);
    if (id !== null) this.report.add([findingOf(key, id, row)], line, status === 'fixed' ? 'fixed' : null);
  }

  endDocument({ fields, counts, line }: ListDocument): boolean {
    if ('cveId' in fields) {
      this.read(fields, { line });
      return true;
    }
    if (!counts.has('value')) return false;
    this.hasNextPage = asText(fields['@odata.nextLink']) !== null;
    this.total = Math.max(this.total, asNumber(fields['@odata.count']) ?? 0);
    return true;
  }

  end(): void {
    // A last page has no link to those before it, and an answer does not repeat its filter.
    this.report.markUnproven();
    if (this.hasNextPage || this.rows < this.total) this.report.markIncomplete('page');
  }
}

function findingOf(key: string, id: string, row: JsonObject): ScannerFinding {
  const kb = /^(?:KB)?(\d{6,7})$/i.exec(
    asText(row['recommendedSecurityUpdateId'] ?? row['fixingKbId']) ?? '',
  )?.[1];
  const update = label(row['recommendedSecurityUpdate']);
  const patchMonth = parseTime(`1 ${/^[A-Z][a-z]+ \d{4}/.exec(update ?? '')?.[0]}`)?.slice(0, 7);
  const advisory = statedAdvisory({
    id,
    rating: row['vulnerabilitySeverityLevel'] ?? row['severity'],
    cvss: [{ score: row['cvssScore'], vector: null }],
  });
  const hasUpdate = row['securityUpdateAvailable'];
  const finding = packageFinding(
    key,
    { ...advisory, fixState: kb || hasUpdate === true ? 'fixed' : hasUpdate === false ? 'not_fixed' : null },
    statedPackage({
      name: row['softwareName'] ?? row['productName'],
      version: row['softwareVersion'] ?? row['productVersion'],
    }),
  );
  const install = [kb && `KB${kb}`, update].filter(Boolean).join(', ') || null;
  return {
    ...finding,
    solution: install && `Install ${install}.`,
    evidence: evidenceOf([row['diskPaths'], row['registryPaths']].flatMap(asTexts).join('\n'), ''),
    firstSeenAt: parseTime(asText(row['firstSeenTimestamp'])),
    ...(kb && { fixFacts: { kbs: [kb], ...(patchMonth && { patchMonth }) } }),
  };
}
