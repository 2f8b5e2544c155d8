import { asObjects, asText, asTexts, at } from '@trisage/text-streams';
import { cweIdsIn } from '../../common/identifiers';

/** A message's text. Version 1 has plain strings. */
export function textOf(message: unknown): string | null {
  return asText(at(message, 'text')) ?? asText(at(message, 'markdown')) ?? asText(message);
}

/** Of a rule or a result. Tools give them as taxa, as a property, or as tags like `external/cwe/cwe-079`. */
export function cwesOf(item: unknown): string[] {
  const targets = asObjects(at(item, 'relationships')).map((relationship) => relationship['target']);
  const taxa = [...targets, ...asObjects(at(item, 'taxa'))].map((taxon) =>
    asTexts([at(taxon, 'toolComponent', 'name'), at(taxon, 'id')]).join('-'),
  );
  const text = [
    ...taxa,
    ...['cwe', 'cwes', 'tags'].flatMap((field) => asTexts(at(item, 'properties', field))),
  ].join(' ');
  return cweIdsIn([...text.matchAll(/\bCWE[-: ]?0{0,4}(\d+)/gi)].map(([, number = '']) => number));
}
