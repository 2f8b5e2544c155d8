import { label } from './texts';

export interface PurlPackage {
  ecosystem: string;
  name: string;
  version: string | null;
}

// An npm scope's `@` is often left unescaped, so only one in the last segment starts the version.
const PURL = /^pkg:\/*([\w.+-]+)\/(?:([^?#]*)\/)?([^/@?#]+)(?:@([^?#]*))?(?:[?#]|$)/;
/** Their namespace is the distribution or the channel, which is no part of the package's name. */
const VENDOR_NAMESPACES = ['deb', 'rpm', 'apk', 'alpine', 'alpm', 'conan', 'generic', 'bitnami'];

/** The package that a package URL stands for, named as its ecosystem names it: `group:artifact` for Maven. */
export function parsePurl(purl: string | null): PurlPackage | null {
  const [, type, namespace, last, version] = PURL.exec(purl ?? '') ?? [];
  if (!type || !last) return null;
  const ecosystem = type.toLowerCase();
  const parts = namespace && !VENDOR_NAMESPACES.includes(ecosystem) ? [namespace, last] : [last];
  const name = label(percentDecoded(parts.join(ecosystem === 'maven' ? ':' : '/')));
  return name === null ? null : { ecosystem, name, version: label(percentDecoded(version ?? '')) };
}

/** Text that is not validly escaped stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
