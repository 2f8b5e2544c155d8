import { memoize } from '@trisage/collections';
import { parsePurl, type Purl } from '@trisage/scanner-parsers';

/** A package URL whose name includes its namespace, in the one spelling by which names are compared. */
export type CanonicalPurl = Omit<Purl, 'namespace'>;

export const canonicalPurl = memoize((text: string): CanonicalPurl | null => {
  const purl = parsePurl(text);
  return (
    purl && { ...purl, name: canonicalName(purl.type, [purl.namespace, purl.name].filter(Boolean).join('/')) }
  );
});

/** To PyPI, `Foo_Bar` and `foo.bar` are `foo-bar`. */
export function canonicalName(type: string, name: string): string {
  return (type === 'pypi' ? name.replace(/[-_.]+/g, '-') : name).toLowerCase();
}
