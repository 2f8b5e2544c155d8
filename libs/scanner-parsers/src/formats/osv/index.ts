import { readJsonDocuments } from '../../common/json-documents';
import { jsonOutline } from '../../common/json-outline';
import { Oddities } from '../../common/oddities';
import type { ScannerFormat } from '../../types';
import { OsvScan } from './scan';

const SIGNS = [
  ['results.source.path', 'results.packages'],
  ['results.packages.package.ecosystem'],
  ['results.packages.groups.ids'],
  ['results.packages.vulnerabilities.affected'],
  ['results', 'experimental_config'],
];

export const osv: ScannerFormat = {
  id: 'osv',
  name: 'OSV-Scanner JSON',
  extensions: ['.json'],
  detect(head) {
    const outline = jsonOutline(head);
    return SIGNS.some((all) => all.every((sign) => outline.has(sign)));
  },
  async *parse(text) {
    const oddities = new Oddities();
    yield* readJsonDocuments(text, 'an OSV-Scanner report', (key) => new OsvScan(key, oddities));
    yield oddities.warnings();
  },
};
