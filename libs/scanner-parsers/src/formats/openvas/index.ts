import { xmlOrCsv } from '../../common/either-layout';
import type { ScannerFormat } from '../../types';
import { isOpenVasCsv, readOpenVasCsv } from './csv-report';
import { isOpenVasXml, readOpenVasXml } from './xml-report';

export const openvas: ScannerFormat = {
  id: 'openvas',
  name: 'OpenVAS XML or CSV',
  extensions: ['.xml', '.csv'],
  ...xmlOrCsv(
    { detect: isOpenVasXml, parse: readOpenVasXml },
    { detect: isOpenVasCsv, parse: readOpenVasCsv },
  ),
};
