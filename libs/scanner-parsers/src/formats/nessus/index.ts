import { xmlOrCsv } from '../../common/either-layout';
import type { ScannerFormat } from '../../types';
import { isTenableCsv, readTenableCsv } from './csv-report';
import { isNessusXml, readNessusXml } from './xml-report';

export const nessus: ScannerFormat = {
  id: 'nessus',
  name: 'Nessus XML or Tenable CSV',
  extensions: ['.nessus', '.xml', '.csv'],
  ...xmlOrCsv({ detect: isNessusXml, parse: readNessusXml }, { detect: isTenableCsv, parse: readTenableCsv }),
};
