import { latestOf } from '@trisage/collections';
import { asInstant, asText, asTexts, at, checkLimit, type JsonObject } from '@trisage/text-streams';
import type { Layout } from '../../common/either-layout';
import { cveIdsIn, cweIdsIn } from '../../common/identifiers';
import { jsonListParser, type ListDocument, type ListReader } from '../../common/json-lists';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import { severityOfScore, severityOfWord } from '../../common/ratings';
import type { ReportBuilder } from '../../common/report-builder';
import { label, wholeNumber } from '../../common/texts';
import { PluginTexts, toFinding } from './finding';
import { NessusHost } from './host';
import { acceptanceOf, type CvssFields, cvssOf, type NessusItem } from './item';

const SIGNATURES = [['asset.uuid', 'plugin.id']];
const CVSS_FIELDS: CvssFields = {
  3: { scores: ['cvss3_base_score'], vectors: ['cvss3_vector'] },
  4: { scores: ['cvss4_base_score'], vectors: ['cvss4_vector'] },
  2: { scores: ['cvss_base_score'], vectors: ['cvss_vector'] },
};

/** The chunks of Tenable Vulnerability Management's export API. */
export const tenableJson: Layout = {
  detect: (head) => head.includes('"plugin"') && matchesAnySignature(jsonOutline(head), SIGNATURES),
  parse: jsonListParser('a Tenable export', (report) => new TenableJsonReader(report)),
};

class TenableJsonReader implements ListReader {
  readonly lists = [];
  private readonly texts = new PluginTexts();
  private readonly hosts = new Map<string, { host: NessusHost; time: string | null }>();
  private hasUndatedFix = false;

  constructor(private readonly report: ReportBuilder) {}

  read(record: JsonObject, { line }: { line: number }): void {
    const named = hostOf(record['asset']);
    const item = itemOf(record);
    const finding = named && toFinding(item, named, this.texts);
    if (!named || !finding)
      return this.report.warnings.add(`Records skipped for naming no ${named ? 'plugin' : 'host'}`, line);
    const isFixed = asText(record['state'])?.toUpperCase() === 'FIXED';
    const [found, fixed, indexed] = ['last_found', 'last_fixed', 'indexed'].map((name) =>
      asInstant(record[name]),
    );
    this.hasUndatedFix ||= isFixed && !fixed && !indexed;
    const time = latestOf([this.hosts.get(named.key)?.time, found, fixed, indexed]);
    checkLimit('assets', this.hosts.set(named.key, { host: named, time }).size);
    this.report.add([finding], line, isFixed ? 'fixed' : null);
  }

  endDocument({ fields, line }: ListDocument): boolean {
    if (!('plugin' in fields)) return false;
    this.read(fields, { line });
    return true;
  }

  end(): void {
    // An export always has a time window, and a host's other findings may lie outside it.
    this.report.markIncomplete('changes');
    // A fix that was dated at its last sighting would close nothing.
    for (const [key, { host, time }] of this.hosts)
      this.report.cover(key, host.coverage().asset, { scannedAt: this.hasUndatedFix ? null : time });
  }
}

function hostOf(asset: unknown): NessusHost | null {
  const textOf = (name: string): string | null => asTexts(at(asset, name)).join('\n') || null;
  const target = textOf('fqdn') ?? textOf('hostname') ?? textOf('ipv4') ?? textOf('ipv6') ?? textOf('uuid');
  if (target === null) return null;
  const host = new NessusHost(target);
  host.setTag('host-ip', textOf('ipv4') ?? textOf('ipv6'));
  host.setTag('hostname', textOf('hostname'));
  host.setTag('netbios-name', textOf('netbios_name'));
  host.setTag('mac-address', textOf('mac_address'));
  host.setTag('operating-system', textOf('operating_system'));
  return host;
}

function itemOf(record: JsonObject): NessusItem {
  const { plugin, port } = record;
  const textOf = (name: string): string | null => asText(at(plugin, name, 'raw') ?? at(plugin, name));
  const cvss = cvssOf(CVSS_FIELDS, ([name = '']) => textOf(name));
  return {
    pluginId: label(textOf('id')),
    pluginName: label(textOf('name')),
    pluginType: textOf('type')?.toLowerCase() ?? null,
    port: wholeNumber(asText(at(port, 'port'))),
    protocol: label(at(port, 'protocol')),
    severity: severityOfWord(record['severity']) ?? severityOfScore(cvss.cvssScore),
    description: textOf('description') ?? textOf('synopsis'),
    solution: textOf('solution'),
    output: asText(record['output']),
    cveIds: cveIdsIn(asTexts(at(plugin, 'cve'))),
    cweIds: cweIdsIn(asTexts(at(plugin, 'cwe'))),
    ...cvss,
    firstSeenAt: asInstant(record['first_found']),
    patchDate: textOf('patch_publication_date')?.slice(0, 10),
    triesDefaultAccount:
      at(plugin, 'checks_for_default_account') === true || textOf('family') === 'Default Unix Accounts',
    family: textOf('family'),
    synopsis: textOf('synopsis'),
    exploited: at(plugin, 'exploited_by_nessus') === true,
    unsupported: at(plugin, 'unsupported_by_vendor') === true,
    suppression: acceptanceOf(asText(record['severity_modification_type']), asText(record['recast_reason'])),
    audit: null,
  };
}
