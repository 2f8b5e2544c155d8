import { InputError, readXml, type XmlChoice, type XmlElement } from '@trisage/text-streams';
import { Warnings } from '../../common/warnings';
import type { ReportEvent } from '../../types';
import { Bom } from './bom';

/** XML wraps each of these lists in an element, where JSON has an array. */
const LISTS = new Set([
  'components',
  'services',
  'vulnerabilities',
  'references',
  'ratings',
  'cwes',
  'recommendations',
  'affects',
  'versions',
  'properties',
  'occurrences',
  'responses',
  'externalReferences',
  'assemblies',
  'dependencies',
]);

/** Feeds the XML to the reader of the JSON layout, an element at a time. */
export async function* readXmlBom(text: AsyncIterable<string>): AsyncIterable<ReportEvent[]> {
  const warnings = new Warnings();
  const bom = new Bom('1', warnings);
  let section = '';
  bom.read(['bomFormat'], 'CycloneDX', 1);
  for await (const events of readXml(text, { choose })) {
    for (const { type, element } of events) {
      if (type === 'open') bom.open([(section = element.name)], 'array');
      else if (type === 'close') section = 'bom';
      else bom.read([section === 'bom' ? element.name : section], toJson(element), element.line);
    }
  }
  yield [...(bom.end() ?? []), ...warnings.toEvents()];
}

function choose(name: string, parents: readonly string[]): XmlChoice {
  if (parents.length === 0 && name !== 'bom')
    throw new InputError('the file is XML, but not a CycloneDX document');
  if (parents.length === 0) return 'walk';
  if (parents.length > 1 || name === 'metadata') return 'keep';
  return ['components', 'services', 'vulnerabilities', 'compositions'].includes(name) ? 'walk' : 'skip';
}

function toJson(element: XmlElement): unknown {
  const { name, children } = element;
  if (LISTS.has(name) || (name === 'tools' && element.child('tool'))) return children.map(toJson);
  if (name === 'property') return { name: element.attribute('name'), value: element.text() };
  const attributes = Object.keys(element.rawAttributes).map((key) => [key, element.attribute(key)]);
  if (children.length === 0) return element.text();
  return Object.fromEntries([...attributes, ...children.map((child) => [child.name, toJson(child)])]);
}
