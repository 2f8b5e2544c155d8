import { xmlRootName } from '@trisage/text-streams';
import { isXmlNotJson, parserByHead } from '../../common/either-layout';
import { jsonDocumentParser } from '../../common/json-documents';
import { matchesAnySignature, jsonOutline } from '../../common/json-outline';
import type { ScannerFormat } from '../../types';
import { Bom } from './bom';
import { readXmlBom } from './xml';

// Any of these may fill the start of the file, ahead of `bomFormat`.
const SIGNATURES = [
  ['components.bom-ref'],
  ['components.purl', 'components.type'],
  ['vulnerabilities.affects.ref'],
  ['vulnerabilities.ratings', 'vulnerabilities.source.name'],
  ['dependencies.ref', 'dependencies.dependsOn'],
  ['specVersion', 'serialNumber'],
];

const readJsonBom = jsonDocumentParser('a CycloneDX document', (key, warnings) => new Bom(key, warnings));

export const cyclonedx: ScannerFormat = {
  id: 'cyclonedx',
  name: 'CycloneDX',
  extensions: ['.json', '.xml'],
  detect(head) {
    if (isXmlNotJson(head)) return xmlRootName(head) === 'bom' && head.includes('cyclonedx.org/schema/bom');
    const outline = jsonOutline(head);
    return (
      outline.get('bomFormat')?.toLowerCase() === 'cyclonedx' ||
      /cyclonedx\.org.*\bbom-/.test(outline.get('$schema')?.slice(0, 200) ?? '') ||
      matchesAnySignature(outline, SIGNATURES)
    );
  },
  parse: parserByHead((head) => (isXmlNotJson(head) ? readXmlBom : readJsonBom)),
};
