import { jsonDocumentParser } from '../../common/json-documents';
import { jsonOutline } from '../../common/json-outline';
import type { ScannerFormat } from '../../types';
import { GrypeScan } from './scan';

const SIGNATURES = [
  'matches.vulnerability.id',
  'matches.relatedVulnerabilities',
  'ignoredMatches.vulnerability.id',
];

export const grype: ScannerFormat = {
  id: 'grype',
  name: 'Grype JSON',
  extensions: ['.json'],
  detect(head) {
    const outline = jsonOutline(head);
    if (SIGNATURES.some((signature) => outline.has(signature))) return true;
    // Syft and Xeol write the same frame around other content.
    const tool = outline.get('descriptor.name');
    return tool
      ? tool === 'grype'
      : outline.has('source.target') && (outline.has('matches') || isImageSourceFirst(outline));
  },
  parse: jsonDocumentParser('a Grype report', (key, warnings) => new GrypeScan(key, warnings)),
};

/** An image's manifest and configuration can fill the start of the file. Syft's packages would precede them. */
function isImageSourceFirst(outline: ReadonlyMap<string, string>): boolean {
  return outline.has('source.target.userInput') && !outline.has('artifacts');
}
