import { parserByHead, xmlOrCsv } from '../../common/either-layout';
import type { ScannerFormat } from '../../types';
import { tenableCsv } from './csv-report';
import { tenableJson } from './json-export';
import { nessusXml } from './xml-report';

const others = xmlOrCsv(nessusXml, tenableCsv);

export const nessus: ScannerFormat = {
  id: 'nessus',
  name: 'Nessus XML or Tenable CSV or JSON',
  extensions: ['.nessus', '.xml', '.csv', '.json'],
  detect: (head) => others.detect(head) || tenableJson.detect(head),
  parse: parserByHead((head) => (tenableJson.detect(head) ? tenableJson : others).parse),
};
