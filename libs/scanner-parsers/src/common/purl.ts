import { memoize } from '@trisage/collections';
import { PackageURL } from 'packageurl-js';
import { label } from './texts';

export interface Purl {
  type: string;
  namespace: string;
  name: string;
  version: string | null;
  /** The subpath is one of them, since it narrows the package as they do. */
  qualifiers: ReadonlyMap<string, string>;
}

/** What scanners leave unescaped: a percent sign, a plus sign, and an `@` that does not start the version. */
const UNESCAPED = /[%+]|@(?=[^@?#]*\/)|(?<=@[^/@]*)@/g;
/** Their namespace is the distribution or the channel, which is no part of the package's name. */
const VENDOR_NAMESPACES = ['deb', 'rpm', 'apk', 'alpine', 'alpm', 'conan', 'generic', 'bitnami'];

/** Splits a package URL without validating it, because real reports break the specification's rules. */
export function parsePurl(text: string | null): Purl | null {
  if (!text || !/^pkg:/i.test(text)) return null;
  try {
    const escaped = text.replace(UNESCAPED, encodeURIComponent);
    const [type, namespace = '', name, version, query, subpath] = PackageURL.parseString(escaped);
    if (!type || !name) return null;
    const given = [...new URLSearchParams(query), ['subpath', subpath ?? ''] as const].filter(
      ([, value]) => value,
    );
    return {
      type: type.toLowerCase(),
      namespace: percentDecoded(namespace),
      name: percentDecoded(name),
      version: version ? percentDecoded(version) : null,
      qualifiers: new Map(given.map(([key, value]) => [key.toLowerCase(), percentDecoded(value)])),
    };
  } catch {
    return null;
  }
}

const parseCached = memoize(parsePurl);

/** The package that a package URL stands for, named as its ecosystem names it: `group:artifact` for Maven. */
export function packageOfPurl(
  text: string | null,
): { ecosystem: string; name: string; version: string | null } | null {
  const purl = parseCached(text?.split(/[?#]/, 1)[0] ?? '');
  if (!purl) return null;
  const { type, namespace } = purl;
  const parts = namespace && !VENDOR_NAMESPACES.includes(type) ? [namespace, purl.name] : [purl.name];
  const name = label(parts.join(type === 'maven' ? ':' : '/'));
  return name === null ? null : { ecosystem: type, name, version: label(purl.version) };
}

/** Text that is not validly escaped stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
