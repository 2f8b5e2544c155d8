import { xmlOrCsv } from '../../common/either-layout';
import type { ScannerFormat } from '../../types';
import { openVasCsv } from './csv-report';
import { openVasXml } from './xml-report';

export const openvas: ScannerFormat = {
  id: 'openvas',
  name: 'OpenVAS XML or CSV',
  extensions: ['.xml', '.csv'],
  ...xmlOrCsv(openVasXml, openVasCsv),
};
