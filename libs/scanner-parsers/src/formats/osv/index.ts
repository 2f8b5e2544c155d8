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
    return SIGNS.some((all) => all.every((sign) => outline.has(sign)));
  },
  async *parse(text) {
    const oddities = new Oddities();
    yield* readJsonDocuments(text, 'an OSV-Scanner report', (key) => new OsvScan(key, oddities));
    yield oddities.warnings();
  },
};
