import { asArray, asObject, asTexts, at } from '@trisage/text-streams';
import { label } from '../../common/texts';
import type { SpdxDocument, SpdxPackage } from './document';

/** The elements of an SPDX 3 document, which may refer to each other in any order. */
export class SpdxGraph {
  /** Microsoft's tool writes a package's identifiers as elements of their own. */
  private readonly identifiers = new Map<unknown, unknown>();
  private readonly identified = new Map<SpdxPackage, unknown[]>();

  constructor(private readonly document: SpdxDocument) {}

  read(element: unknown, line: number): void {
    const { document } = this;
    const fields = asObject(element) ?? {};
    const [type, id] = [fields['type'] ?? fields['@type'], label(fields['spdxId'] ?? fields['@id'])];
    for (const root of asTexts(fields['rootElement'])) document.relate(null, 'DESCRIBES', root);
    if (type === 'ExternalIdentifier') this.identifiers.set(id, element);
    else if (type === 'CreationInfo') document.created ??= fields['created'];
    else if (type === 'Tool') document.tools.push(fields['name']);
    else if (type === 'SpdxDocument') document.name = fields['name'];
    else if (type === 'Relationship')
      for (const to of asTexts(fields['to'])) document.relate(fields['from'], fields['relationshipType'], to);
    else if (type === 'software_Package') {
      const entry = {
        id,
        name: fields['name'],
        version: fields['software_packageVersion'],
        purl: fields['software_packageUrl'],
        purpose: fields['software_primaryPurpose'],
        sourceInfo: fields['software_sourceInfo'],
        line,
      };
      document.add(entry);
      this.identified.set(entry, asArray(fields['externalIdentifier']));
    }
  }

  end(): void {
    for (const [entry, given] of this.identified) {
      const identifiers = given.map((one) => this.identifiers.get(one) ?? one);
      const identifierOf = (type: RegExp): unknown =>
        at(
          identifiers.find((one) => type.test(label(at(one, 'externalIdentifierType')) ?? '')),
          'identifier',
        );
      entry.purl ??= identifierOf(/^(?:packageUrl|purl)$/);
      entry.cpe = identifierOf(/^cpe2[23]$/);
    }
  }
}
