import { peekText, xmlRootName } from '@trisage/text-streams';
import { readJsonDocuments } from '../../common/json-documents';
import { jsonOutline } from '../../common/json-outline';
import { Oddities } from '../../common/oddities';
import type { ScannerFormat } from '../../types';
import { Bom } from './bom';
import { readXmlBom } from './xml';

const PEEK_CHARS = 65_536;
// Any of these may fill the start of the file, ahead of `bomFormat`.
const SIGNS = [
  ['components.bom-ref'],
  ['components.purl', 'components.type'],
  ['vulnerabilities.affects.ref'],
  ['vulnerabilities.ratings', 'vulnerabilities.source.name'],
  ['dependencies.ref', 'dependencies.dependsOn'],
  ['specVersion', 'serialNumber'],
];

export const cyclonedx: ScannerFormat = {
  id: 'cyclonedx',
  name: 'CycloneDX',
  extensions: ['.json', '.xml'],
  detect(head) {
    if (isXml(head)) return xmlRootName(head) === 'bom' && head.includes('cyclonedx.org/schema/bom');
    const outline = jsonOutline(head);
    return (
      outline.get('bomFormat')?.toLowerCase() === 'cyclonedx' ||
      /cyclonedx\.org.*\bbom-/.test(outline.get('$schema')?.slice(0, 200) ?? '') ||
      SIGNS.some((all) => all.every((sign) => outline.has(sign)))
    );
  },
  async *parse(whole) {
    const oddities = new Oddities();
    const { head, text, close } = await peekText(whole, PEEK_CHARS);
    try {
      if (isXml(head)) yield await readXmlBom(text, new Bom('1', oddities));
      else yield* readJsonDocuments(text, 'a CycloneDX document', (key) => new Bom(key, oddities));
    } finally {
      await close();
    }
    yield oddities.warnings();
  },
};

function isXml(head: string): boolean {
  return /^[ \t]*(<|\{|\[\s*\{)/m.exec(head)?.[1] === '<';
}
