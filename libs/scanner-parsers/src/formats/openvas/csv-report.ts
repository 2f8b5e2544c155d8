import { asNumber, type CsvRow, hasCsvHeader, headerTest } from '@trisage/text-streams';
import { BufferedReport } from '../../common/buffered-report';
import { cell, forEachRow, noteIfMisaligned } from '../../common/csv-reports';
import type { Layout } from '../../common/either-layout';
import { wholeNumber } from '../../common/texts';
import type { OpenVasResult } from './result';
import { OpenVasScan } from './scan';

const ADDRESS = ['IP', 'Host', 'IP Address'];
// The quality of detection that only package and registry checks have.
const LOCAL_QUALITY = 97;

const isHeader = headerTest([
  ['NVT OID', 'NVT Name', 'VT OID', 'VT Name'],
  [...ADDRESS, 'Hostname'],
  ['Severity', 'CVSS', 'Threat'],
]);

export const openVasCsv: Layout = {
  detect: (head) => hasCsvHeader(head, /\bn?vt.?(?:oid|name)/i, isHeader),
  async *parse(text) {
    const report = new BufferedReport();
    const scan = new OpenVasScan(report.warnings);
    await forEachRow(text, isHeader, (row) => {
      const finding = scan.read(resultOf(row), report.times.note(cell(row, 'Timestamp'), row.line));
      noteIfMisaligned(row, report.warnings);
      if (finding) report.add(String(row.line), finding);
    });
    const assets = scan.assets(report.times);
    yield* report.events(assets, scan.policy);
    yield scan.products(assets);
  },
};

function resultOf(row: CsvRow): OpenVasResult {
  const port = cell(row, 'Port');
  const number = wholeNumber(port);
  const quality = asNumber(cell(row, 'QoD'));
  return {
    line: row.line,
    address: cell(row, ...ADDRESS),
    hostname: cell(row, 'Hostname'),
    port: number === null ? port : `${number}/${cell(row, 'Port Protocol', 'Protocol') ?? 'tcp'}`,
    oid: cell(row, 'NVT OID', 'VT OID', 'OID'),
    name: cell(row, 'NVT Name', 'VT Name'),
    family: null,
    threat: cell(row, 'Threat', 'Severity'),
    score: cell(row, 'CVSS', 'Severity'),
    vector: null,
    summary: cell(row, 'Summary'),
    solution: cell(row, 'Solution'),
    output: cell(row, 'Specific Result'),
    cves: [cell(row, 'CVEs', 'CVE') ?? ''],
    cwes: [],
    product: cell(row, 'Product Detection Result'),
    method: quality === LOCAL_QUALITY ? 'package' : null,
    quality,
    solutionType: cell(row, 'Solution Type'),
  };
}
