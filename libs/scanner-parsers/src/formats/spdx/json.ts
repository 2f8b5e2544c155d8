import { asObjects, asTexts, at, type JsonPath } from '@trisage/text-streams';
import type { DocumentReader } from '../../common/json-documents';
import { label } from '../../common/texts';
import type { Warnings } from '../../common/warnings';
import type { ReportEvent } from '../../types';
import { SpdxDocument } from './document';
import { SpdxGraph } from './graph';

const LISTS: readonly unknown[] = ['packages', 'files', 'snippets', 'relationships', '@graph'];
/** GitHub's API and in-toto attestations wrap the document. */
const WRAPPERS: readonly unknown[] = ['sbom', 'predicate'];

/** SPDX 2 as JSON, and SPDX 3 as JSON-LD. */
export class SpdxJson implements DocumentReader {
  private readonly document = new SpdxDocument();
  private readonly graph = new SpdxGraph(this.document);
  private isSpdx = false;

  constructor(
    private readonly key: string,
    private readonly warnings: Warnings,
  ) {}

  open(fullPath: JsonPath, kind: 'object' | 'array'): boolean {
    const path = unwrapped(fullPath);
    return kind === 'object' ? path.length === 0 : path.length === 1 && LISTS.includes(path[0]);
  }

  read(path: JsonPath, value: unknown, line: number): ReportEvent[] {
    const { document } = this;
    const [field] = unwrapped(path);
    this.isSpdx ||= field === 'spdxVersion' || field === 'SPDXID' || at(value, 'spdxId') !== undefined;
    if (field === '@graph') this.graph.read(value, line);
    else if (field === 'packages') this.readPackage(value, line);
    else if (field === 'name') document.name = value;
    else if (field === 'documentDescribes')
      for (const id of asTexts(value)) document.relate(null, 'DESCRIBES', id);
    else if (field === 'relationships')
      document.relate(
        at(value, 'spdxElementId'),
        at(value, 'relationshipType'),
        at(value, 'relatedSpdxElement'),
      );
    else if (field === 'creationInfo') {
      document.created = at(value, 'created');
      for (const creator of asTexts(at(value, 'creators')))
        if (creator.startsWith('Tool:')) document.tools.push(creator);
    }
    return [];
  }

  end(): ReportEvent[] | null {
    if (!this.isSpdx) return null;
    this.graph.end();
    return this.document.events(this.key, this.warnings);
  }

  private readPackage(entry: unknown, line: number): void {
    const references = asObjects(at(entry, 'externalRefs'));
    const referenceOf = (type: RegExp): unknown =>
      references.find(({ referenceType }) => type.test(label(referenceType) ?? ''))?.['referenceLocator'];
    this.document.add({
      id: label(at(entry, 'SPDXID')),
      name: at(entry, 'name'),
      version: at(entry, 'versionInfo'),
      purl: referenceOf(/purl$/),
      cpe: referenceOf(/cpe2[23]Type$/),
      purpose: at(entry, 'primaryPackagePurpose'),
      sourceInfo: at(entry, 'sourceInfo'),
      line,
    });
  }
}

function unwrapped(path: JsonPath): JsonPath {
  return WRAPPERS.includes(path[0]) ? path.slice(1) : path;
}
