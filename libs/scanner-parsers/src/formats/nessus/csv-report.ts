import { checkLimit, type CsvRow, hasCsvHeader, headerTest } from '@trisage/text-streams';
import { BufferedReport } from '../../common/buffered-report';
import { cell, forEachRow, noteIfMisaligned } from '../../common/csv-reports';
import type { Layout } from '../../common/either-layout';
import type { ReportEvent } from '../../types';
import { describeHost, HOST_COLUMNS, hostOfRow, scanTimeOf } from './csv-host';
import { PLUGIN_ID, RATING, readCsvItem } from './csv-item';
import { PluginTexts, toFinding } from './finding';
import type { NessusHost } from './host';

// `Plugin` alone could head a list of any program's plugins.
const isHeader = headerTest(
  [['Plugin ID', 'definition.id'], HOST_COLUMNS, [...RATING, 'CVE', 'definition.cve', 'definition.name']],
  [PLUGIN_ID, 'Plugin Name', HOST_COLUMNS, RATING],
  // The user chooses the columns, and may leave out the id.
  ['Name', 'Risk', 'Host', ['Synopsis', 'Plugin Output']],
  ['definition.name', HOST_COLUMNS, RATING],
);

export const tenableCsv: Layout = {
  detect: (head) => hasCsvHeader(head, /plugin|synopsis|definition.(?:id|name)/i, isHeader),
  async *parse(text) {
    const reader = new TenableCsvReader();
    await forEachRow(text, isHeader, (row) => reader.read(row));
    yield* reader.events();
  },
};

class TenableCsvReader {
  private readonly report = new BufferedReport();
  private readonly texts = new PluginTexts();
  private readonly hosts = new Map<string, { host: NessusHost; times: Set<string | null> }>();

  read(row: CsvRow): void {
    const { warnings, times } = this.report;
    const item = readCsvItem(row);
    const named = hostOfRow(row);
    const plugin = PLUGIN_ID.some((name) => row.has(name)) ? item.pluginId : item.pluginName;
    if (!named || plugin === null)
      return warnings.add(`Rows skipped for naming no ${named ? 'plugin' : 'host'}`, row.line);

    const known = this.hosts.get(named.key) ?? { host: named, times: new Set() };
    checkLimit('assets', this.hosts.set(named.key, known).size);
    known.times.add(times.note(scanTimeOf(row, item), row.line));
    if (/^(?:fixed|mitigated)$/i.test(cell(row, 'Vulnerability State', 'state') ?? '')) {
      // An old failure to sign in, since fixed, says nothing about this scan.
      describeHost(known.host, row, { ...item, pluginId: null });
      return warnings.add('Rows left out as fixed', row.line);
    }
    describeHost(known.host, row, item);

    const finding = toFinding(item, known.host, this.texts);
    if (!finding) return;
    if (item.pluginId === null)
      warnings.add('Rows with no plugin id, which will not match exports that have one', row.line);
    noteIfMisaligned(row, warnings);
    if (item.severity === null) warnings.add('Rows with no rating', row.line);
    times.note(finding.firstSeenAt, row.line);
    const place = finding.location || item.protocol?.toLowerCase();
    this.report.add([named.key, place, finding.rule].join('\n'), finding);
  }

  *events(): Iterable<ReportEvent[]> {
    const hosts = [...this.hosts.values()];
    const assets = hosts.map(
      ({ host, times }) =>
        [host.key, { ...host.coverage(), scannedAt: this.report.times.latest(times) }] as const,
    );
    // An export from the platform spans many scans, and then no one policy stands for it.
    const policies = [...new Set(hosts.flatMap(({ host }) => host.policy ?? []))];
    yield* this.report.events(assets, policies.length === 1 ? (policies[0] ?? null) : null);
    for (const { host } of hosts) yield host.products();
  }
}
