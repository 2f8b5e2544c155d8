import { jsonDocumentParser } from '../../common/json-documents';
import { matchesAnySignature, jsonOutline } from '../../common/json-outline';
import type { ScannerFormat } from '../../types';
import { OsvScan } from './scan';

const SIGNATURES = [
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
    return matchesAnySignature(outline, SIGNATURES);
  },
  parse: jsonDocumentParser('an OSV-Scanner report', (key, warnings) => new OsvScan(key, warnings)),
};
