import {
  asArray,
  checkLimit,
  type CsvRow,
  hasCsvHeader,
  headerTest,
  type JsonObject,
} from '@trisage/text-streams';
import { newAsset } from '../../common/assets';
import { cell, forEachRow, noteIfMisaligned } from '../../common/csv-reports';
import { parserByHead } from '../../common/either-layout';
import { jsonListParser } from '../../common/json-lists';
import { jsonOutline } from '../../common/json-outline';
import { type ItemStatus, ReportBuilder } from '../../common/report-builder';
import { ReportTimes } from '../../common/report-times';
import { label, toolName } from '../../common/texts';
import type { ReportEvent, ScannerFinding, ScannerFormat } from '../../types';
import { findingsOf, PROJECT, statusOf } from './item';

const isTable = headerTest(['Title', 'Severity']);
// Many programs' tables have a title and a severity.
const hasOwnColumns = headerTest(
  ['Title', 'Severity', ['CweId', 'Vulnerability Id', 'FalsePositive', 'IsMitigated']],
  ['Title', 'Severity', 'Description', ['Date', 'Url', 'Mitigation', 'Active', 'CVE']],
);
// Its layout has no such column, so the rows would lose their assets. A mapping can read them.
const hasAssets = headerTest([
  [
    'Host',
    'Hosts',
    'Hostname',
    'Asset',
    'Target',
    'IP',
    'IP Address',
    'Affected Host',
    'Affected Hosts',
    'Affected Asset',
  ],
]);
const isOwnHeader = (cells: readonly string[]): boolean => hasOwnColumns(cells) && !hasAssets(cells);
const REPORT_FIELDS = ['findings', 'name', 'type', 'version', 'description', 'dynamic_tool', 'static_tool'];
/** The CSV's columns are the JSON's fields, some by another name. */
const COLUMNS = Object.entries({ cwe: 'CweId', endpoints: 'Url', false_p: 'FalsePositive' }).concat(
  `title severity description impact mitigation date cve cvssv3 cvssv3_score cvssv4 cvssv4_score active is_mitigated duplicate
   risk_accepted out_of_scope component_name component_version fix_version file_path line unique_id_from_tool vuln_id_from_tool`
    .split(/\s+/)
    .map((name) => [name, name]),
);

export const generic: ScannerFormat = {
  id: 'generic',
  name: "DefectDojo's generic JSON or CSV",
  extensions: ['.json', '.csv'],
  detect(head) {
    const outline = jsonOutline(head);
    if (outline.has('findings.title') && outline.has('findings.severity'))
      return !outline.has('findings.findingArn');
    if (outline.has('findings')) return [...outline.keys()].every((key) => REPORT_FIELDS.includes(key));
    return hasCsvHeader(head, /severity/i, isOwnHeader);
  },
  parse: parserByHead((head) =>
    hasCsvHeader(head, /severity/i, isTable) || !head.includes('{') ? readTable : readList,
  ),
};

const readList = jsonListParser("DefectDojo's generic findings", (report) => {
  const times = new ReportTimes(report.warnings);
  return {
    lists: ['findings'],
    read(item, { line }) {
      const firstSeenAt = times.instant(times.note(label(item['date']), line));
      const findings = findingsOf(item, report, line).map((finding) => ({ ...finding, firstSeenAt }));
      if (findings.length > 0) report.add(findings, line, statusOf(item));
    },
    endDocument({ fields, counts }) {
      if (counts.has('findings')) report.tools.add(toolName(fields['type']));
      return counts.has('findings');
    },
    end: () => endList(report),
  };
});

/** A late row may show which part of an early one's date is the month, so the findings wait for the last. */
async function* readTable(text: AsyncIterable<string>): AsyncIterable<ReportEvent[]> {
  const report = new ReportBuilder();
  const times = new ReportTimes(report.warnings);
  const rows: { findings: ScannerFinding[]; date: string | null; line: number; status: ItemStatus }[] = [];
  await forEachRow(text, isTable, (row) => {
    noteIfMisaligned(row, report.warnings);
    const { line } = row;
    const item = itemOf(row);
    const findings = findingsOf(item, report, line);
    if (findings.length === 0) return;
    const date = times.note(label(item['date']), line);
    checkLimit('findings', rows.push({ findings, date, line, status: statusOf(item) }));
  });
  for (const { findings, date, line, status } of rows) {
    for (const finding of findings) finding.firstSeenAt = times.instant(date);
    report.add(findings, line, status);
  }
  endList(report);
  yield* report.end();
}

function itemOf(row: CsvRow): JsonObject {
  const item: JsonObject = Object.fromEntries(COLUMNS.map(([field, column]) => [field, cell(row, column)]));
  const ids = asArray(cell(row, 'Vulnerability Id')?.split(/[\s,;]+/));
  return { ...item, vulnerability_ids: ids };
}

function endList(report: ReportBuilder): void {
  // The next file may be a retest, or another test of the same host.
  report.markUnproven();
  if (report.assetCount === 0) report.cover(PROJECT, newAsset('project', null));
}
