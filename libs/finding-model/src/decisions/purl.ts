export interface Purl {
  type: string;
  /** With its namespace, decoded and in lower case. */
  name: string;
  version: string | null;
  /** With the subpath as one of them, since it narrows the package as they do. */
  qualifiers: URLSearchParams;
}

/** Forgiving, because scanners and VEX authors leave `@` in npm scopes and `:` in digests unencoded. */
export function parsePurl(text: string): Purl | null {
  const [, type, path, query = '', subpath] =
    /^pkg:\/*([^/]+)\/([^?#]+)(?:\?([^#]*))?(?:#(.*))?/i.exec(text) ?? [];
  if (type === undefined || path === undefined) return null;
  const at = path.lastIndexOf('@');
  const hasVersion = at > path.lastIndexOf('/') && at > 0;
  return {
    type: type.toLowerCase(),
    name: canonicalName(type.toLowerCase(), decoded(hasVersion ? path.slice(0, at) : path)),
    version: hasVersion ? decoded(path.slice(at + 1)) : null,
    qualifiers: qualifiersOf(query, subpath),
  };
}

/** An empty value is the same as none, and a plus sign is no space. */
function qualifiersOf(query: string, subpath = ''): URLSearchParams {
  const given = [
    ...new URLSearchParams(query.replaceAll('+', '%2B')),
    ['subpath', decoded(subpath)] as const,
  ];
  return new URLSearchParams(
    given
      .filter(([, value]) => value !== '')
      .map(([name, value]): [string, string] => [name.toLowerCase(), value]),
  );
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
