import { xmlOrCsv } from '../../common/either-layout';
import type { ScannerFormat } from '../../types';
import { isQualysCsv, readQualysCsv } from './csv-report';
import { isQualysXml, readQualysXml } from './xml-report';

export const qualys: ScannerFormat = {
  id: 'qualys',
  name: 'Qualys XML or CSV',
  extensions: ['.xml', '.csv'],
  ...xmlOrCsv({ detect: isQualysXml, parse: readQualysXml }, { detect: isQualysCsv, parse: readQualysCsv }),
};
