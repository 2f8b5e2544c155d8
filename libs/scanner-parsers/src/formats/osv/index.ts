import { jsonDocumentParser } from '../../common/json-documents';
import { hasAnySign, jsonOutline } from '../../common/json-outline';
import type { ScannerFormat } from '../../types';
import { OsvScan } from './scan';

const SIGNS = [
  ['results.source.path', 'results.packages'],
  ['results.packages.package.ecosystem'],
  ['results.packages.groups.ids'],
  ['results.packages.vulnerabilities.affected'],
  ['results', 'experimental_config'],
  ['results', 'image_metadata.layer_metadata'],
];
/** Other tools' clean reports have more keys than this one. */
const CLEAN = /\{\s*"results"\s*:\s*(?:\[\s*\]|null)\s*\}\s*$/;

export const osv: ScannerFormat = {
  id: 'osv',
  name: 'OSV-Scanner JSON',
  extensions: ['.json'],
  detect(head) {
    const outline = jsonOutline(head);
    if (outline.size === 1 && outline.has('results')) return CLEAN.test(head);
    return hasAnySign(outline, SIGNS);
  },
  parse: jsonDocumentParser('an OSV-Scanner report', (key, oddities) => new OsvScan(key, oddities)),
};
