import { parserByHead } from '../../common/either-layout';
import { jsonDocumentParser } from '../../common/json-documents';
import { jsonOutline, matchesAnySignature } from '../../common/json-outline';
import type { ScannerFormat } from '../../types';
import { SpdxJson } from './json';
import { isTagValue, readTagValue } from './tag-value';

// Some tools write the version last, after thousands of files.
const SIGNATURES = [
  ['spdxVersion'],
  ['sbom.spdxVersion'],
  ['sbom.SPDXID'],
  ['predicate.spdxVersion'],
  ['predicate.SPDXID'],
  ['packages.SPDXID'],
  ['files.SPDXID'],
  ['@graph.spdxId'],
];

const readJsonSpdx = jsonDocumentParser('an SPDX document', (key, warnings) => new SpdxJson(key, warnings));

export const spdx: ScannerFormat = {
  id: 'spdx',
  name: 'SPDX',
  extensions: ['.json', '.spdx'],
  detect: (head) => isTagValue(head) || matchesAnySignature(jsonOutline(head), SIGNATURES),
  parse: parserByHead((head) => (isTagValue(head) ? readTagValue : readJsonSpdx)),
};
