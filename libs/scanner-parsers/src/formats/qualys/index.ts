import { hasCsvHeader, type HeaderTest, readCsv, xmlRootName } from '@trisage/text-streams';
import { isTotalsRow } from '../../common/csv-reports';
import { type Layout, xmlOrCsv } from '../../common/either-layout';
import { xmlParser, type XmlReader } from '../../common/xml-reports';
import type { ScannerFormat } from '../../types';
import { HostCsv, isHostHeader } from './host-csv';
import { HostListXml } from './host-list-xml';
import { ScanXml } from './scan-xml';
import { isWebHeader, WebCsv } from './web-csv';
import { WebXml } from './web-xml';

const LAYOUTS = new Map<string, new () => XmlReader>([
  ['SCAN', ScanXml],
  ['ASSET_DATA_REPORT', HostListXml],
  ['HOST_LIST_VM_DETECTION_OUTPUT', HostListXml],
  ['WAS_SCAN_REPORT', WebXml],
  ['WAS_WEBAPP_REPORT', WebXml],
]);
const SCAN_MARKUP = /<(?:SCAN|KEY|IP)\s+value=/;

const qualysXml: Layout = {
  detect(head) {
    const root = xmlRootName(head) ?? '';
    return LAYOUTS.has(root) && (root !== 'SCAN' || SCAN_MARKUP.test(head));
  },
  parse: xmlParser('a Qualys report', (root) => LAYOUTS.get(root)),
};

const isHeader: HeaderTest = (cells) => isHostHeader(cells) || isWebHeader(cells);

const qualysCsv: Layout = {
  detect: (head) => hasCsvHeader(head, /\bqid\b/i, isHeader),
  async *parse(text) {
    const preamble: string[][] = [];
    let layout: HostCsv | WebCsv | undefined;
    for await (const rows of readCsv(text, { isHeader, onPreamble: (cells) => preamble.push(cells) })) {
      for (const row of rows) {
        layout ??= isHostHeader(row.header) ? new HostCsv(preamble) : new WebCsv();
        if (!isTotalsRow(row)) layout.read(row);
      }
    }
    yield* layout?.events() ?? [];
  },
};

export const qualys: ScannerFormat = {
  id: 'qualys',
  name: 'Qualys XML or CSV',
  extensions: ['.xml', '.csv'],
  ...xmlOrCsv(qualysXml, qualysCsv),
};
