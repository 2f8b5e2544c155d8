export interface Purl {
  type: string;
  /** With its namespace, decoded and in lower case. */
  name: string;
  version: string | null;
  qualifiers: URLSearchParams;
}

/** Forgiving, because scanners and VEX authors leave `@` in npm scopes and `:` in digests unencoded. */
export function parsePurl(text: string): Purl | null {
  const [, type, path, query] = /^pkg:\/*([^/]+)\/([^?#]+)(?:\?([^#]*))?/i.exec(text) ?? [];
  if (type === undefined || path === undefined) return null;
  const at = path.lastIndexOf('@');
  const hasVersion = at > path.lastIndexOf('/') && at > 0;
  return {
    type: type.toLowerCase(),
    name: canonicalName(type.toLowerCase(), decoded(hasVersion ? path.slice(0, at) : path)),
    version: hasVersion ? decoded(path.slice(at + 1)) : null,
    qualifiers: new URLSearchParams(query),
  };
}

/** To PyPI, `Foo_Bar` and `foo.bar` are `foo-bar`. */
export function canonicalName(type: string, name: string): string {
  return (type === 'pypi' ? name.replace(/[-_.]+/g, '-') : name).toLowerCase();
}

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
