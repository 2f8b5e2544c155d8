import { xmlOrCsv } from '../../common/either-layout';
import type { ScannerFormat } from '../../types';
import { tenableCsv } from './csv-report';
import { nessusXml } from './xml-report';

export const nessus: ScannerFormat = {
  id: 'nessus',
  name: 'Nessus XML or Tenable CSV',
  extensions: ['.nessus', '.xml', '.csv'],
  ...xmlOrCsv(nessusXml, tenableCsv),
};
