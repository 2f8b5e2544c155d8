import { fileLocation, parseWebUrl } from '../../common/locations';
import { percentDecoded } from '../../common/purl';

/** Where pipelines check out a repository. Some of these change with every build. */
const CHECKOUT =
  /^(?:github\/workspace|home\/runner\/work\/[^/]+\/[^/]+|__w\/[^/]+\/[^/]+|home\/vsts\/work\/\d+\/s)\//;

/** A file's path within the project, or a page's address without its credentials and query. */
export function pathOfUri(uri: string, roots: readonly string[]): string {
  const url = parseWebUrl(uri);
  if (url) return url.origin + url.pathname;
  const decoded = percentDecoded(uri);
  const path = fileLocation(decoded.replace(/^file:/i, ''));
  if (!/^(?:file:|[a-z]:|[\\/])/i.test(decoded)) return path;
  const folders = roots.map((root) => root.replace(/\/?$/, '/'));
  const root = folders.find((folder) => path.startsWith(folder));
  return root ? path.slice(root.length) : path.replace(CHECKOUT, '');
}
