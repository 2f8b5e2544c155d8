import { CsvColumns, CsvRow, headerTest, instantOfSeconds, parseTime } from '@trisage/text-streams';
import { cell, noteIfMisaligned, refuseIfCutOff } from '../../common/csv-reports';
import { label } from '../../common/texts';
import type { ReportEvent } from '../../types';
import { TITLE } from './definition';
import { fieldsOfRow } from './fields';
import { ADDRESS, HOST_NAME, QualysScan } from './scan';

const CLEAN = /^(?:hosts? scanned, (?:no vuln|found no)|No vulnerabilities match)/i;
const NOT_SCANNED = /^(?:hosts? not scanned|No results available)/i;
const API_MARKER = /^'?----(?:BEGIN|END)_RESPONSE/;

export const isHostHeader = headerTest([
  ['QID'],
  [...ADDRESS, ...HOST_NAME],
  [...TITLE, 'SEVERITY', 'SEVERITY_LEVEL', 'Q_SEVERITY'],
]);

/** Scan results, asset reports, the VMDR download and PCI reports. */
export class HostCsv {
  private readonly scan = new QualysScan();
  private lastRow: CsvRow | null = null;

  constructor(preamble: readonly string[][]) {
    const at = preamble.findIndex((cells) => cells.includes('Launch Date'));
    // A report that merges several scans has a row for each, and no one time.
    if (at < 0 || preamble[at + 2]?.some((text) => text.startsWith('scan/'))) return;
    const launch = new CsvRow(1, preamble[at + 1] ?? [], new CsvColumns(preamble[at] ?? []));
    // A scan's reference starts with its launch time in seconds, which is unambiguous.
    const reference = instantOfSeconds(/^scan\/(\d{10})\./.exec(cell(launch, 'Reference') ?? '')?.[1]);
    const written = this.scan.report.times.note(cell(launch, 'Launch Date'), launch.line);
    this.scan.launchedAt = parseTime(written) ?? reference ?? written;
    this.scan.noteStatus(cell(launch, 'Status'), launch.line);
    this.scan.policy = label(cell(launch, 'Option Profile'));
  }

  read(row: CsvRow): void {
    this.lastRow = null;
    if (API_MARKER.test(row.cells[0] ?? '')) return;
    const fields = fieldsOfRow(row);
    // Qualys ends with short rows that list the hosts without findings, and puts the reason in any column.
    const reason = fields.get('QID') && !row.short ? undefined : row.cells.find(isHostStatus);
    if (reason !== undefined) {
      const list = fields.get(...ADDRESS, ...HOST_NAME) ?? '';
      const host = /[,-]/.test(list) ? null : this.scan.host(fields);
      const [reachable, isFilteredOut] = [CLEAN.test(reason), /filters/i.test(reason)];
      if (host) Object.assign(host, { reachable, isFilteredOut });
      else this.scan.listHosts(list, reachable, row.line, isFilteredOut);
      return;
    }
    this.lastRow = row;
    noteIfMisaligned(row, this.scan.report.warnings);
    this.scan.define(fields, true);
    // A note under the table has words where the host would be.
    if (/^\d/.test(fields.get('QID') ?? '')) this.scan.detect(fields, this.scan.host(fields), true);
    else this.scan.report.warnings.add('Detections skipped for naming no QID', row.line);
  }

  events(): Iterable<ReportEvent[]> {
    refuseIfCutOff(this.lastRow);
    return this.scan.events();
  }
}

function isHostStatus(text: string): boolean {
  return CLEAN.test(text) || NOT_SCANNED.test(text);
}
