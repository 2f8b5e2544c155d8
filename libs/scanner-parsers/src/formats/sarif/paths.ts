import { posix } from 'node:path';
import { asObject, asTexts, at } from '@trisage/text-streams';
import { fileLocation, parseWebUrl } from '../../common/locations';
import { percentDecoded } from '../../common/purl';
import { isAbsolutePath, pathInCheckout } from '../../common/repository';
import { label, prose } from '../../common/texts';

export interface FileReference {
  uri: string;
  baseId: string | null;
}

export interface ProjectPath {
  /** Within the project, or a page's address without its credentials and query. */
  path: string;
  /** It starts with a checkout folder. */
  isAbsolute?: true;
}

const ROOT_NAME =
  /^(?:(?:src|sources?|proj(?:ect)?|repo(?:sitory)?|(?:github)?workspace|work(?:ing)?|solution|scan|checkout|base|git)?(?:root)?(?:dir(?:ectory)?|folder|path)?|[cp]wd)$/;
/** Release 0.1.0 removed only these folders from paths, so the list must not grow. */
const FORMER_CHECKOUT =
  /^(?:github\/workspace|home\/runner\/work\/[^/]+\/[^/]+|__w\/[^/]+\/[^/]+|home\/vsts\/work\/\d+\/s)\//;
/** Also ends a circle of bases. */
const MAX_BASES_IN_CHAIN = 10;

export function readFileReference(location: unknown): FileReference | null {
  const uri = prose(at(location, 'uri'));
  return uri === null ? null : { uri, baseId: label(at(location, 'uriBaseId')) };
}

/** Spells a run's files from the project's root, whichever folder that was checked out to. */
export class ProjectPaths {
  private readonly bases: Map<string, unknown>;
  private readonly rootId: string | null;
  /** Absolute folders, from the surest root, each with what stands for it in a path. */
  private readonly roots: Folders;
  private readonly otherFolders: Folders;
  private readonly formerRoots: Folders;

  /** `mappedTo` is where the run says that the repository is. */
  constructor(bases: unknown, mappedTo: unknown, workingDirectories: readonly unknown[]) {
    this.bases = new Map(Object.entries(asObject(bases) ?? {}));
    this.rootId = label(at(mappedTo, 'uriBaseId'));
    const folderOf = (uri: unknown, baseId: unknown): string[] => {
      const { path, isAbsolute } = this.resolve({ uri: prose(uri) ?? '', baseId: label(baseId) });
      return isAbsolute ? [asFolder(path)] : [];
    };
    const stated = (location: unknown): [string, string][] =>
      folderOf(at(location, 'uri'), at(location, 'uriBaseId')).map((folder) => [folder, '']);
    const outermostFirst = [...this.bases.keys()]
      .flatMap((id) => folderOf('', id).map((folder) => ({ id, folder })))
      .sort((a, b) => a.folder.length - b.folder.length);
    const root = outermostFirst.find(({ id }) => this.isRoot(id));
    this.roots = new Folders([...stated(mappedTo), ...(root ? [[root.folder, ''] as const] : [])]);
    this.otherFolders = new Folders([
      ...workingDirectories.flatMap(stated),
      ...outermostFirst.map(({ id, folder }) => [folder, folderFor(id)] as const),
    ]);
    const uris = asTexts([...this.bases.values(), ...workingDirectories].map((folder) => at(folder, 'uri')));
    this.formerRoots = new Folders(uris.map((uri) => [asFolder(formerPath(uri, null)) || '/', '']));
  }

  pathOf(file: FileReference): ProjectPath {
    const resolved = this.resolve(file);
    if (!resolved.isAbsolute) return resolved;
    const { path } = resolved;
    const inRoot = this.roots.shorten(path);
    // The root of the whole file system says nothing of where an absolute path's project is.
    const isKnown = inRoot !== null && (inRoot !== path || !isAbsolutePath(percentDecoded(file.uri)));
    const inner = isKnown ? inRoot : (pathInCheckout(path) ?? this.otherFolders.shorten(path));
    return inner === null ? resolved : { path: inner };
  }

  /** The path that release 0.1.0 gave the file, which ignored its base. */
  formerPathOf({ uri }: FileReference): string {
    return formerPath(uri, this.formerRoots);
  }

  private resolve({ uri, baseId }: FileReference): ProjectPath {
    const url = parseWebUrl(uri);
    if (url) return { path: url.origin + url.pathname };
    let path = percentDecoded(uri);
    for (
      let id = baseId, step = 0;
      id !== null && step < MAX_BASES_IN_CHAIN && !isAbsolutePath(path);
      step++
    ) {
      const base = this.bases.get(id);
      const stated = label(at(base, 'uri'));
      const parentId = label(at(base, 'uriBaseId'));
      const isDefined = stated === null ? parentId !== null : !parseWebUrl(stated);
      const folder = isDefined ? percentDecoded(stated ?? '') : this.isRoot(id) ? '' : folderFor(id);
      if (folder !== '') path = posix.normalize(`${folder}/${path}`.replaceAll('\\', '/'));
      id = parentId;
    }
    return { path: withoutScheme(path), ...(isAbsolutePath(path) && { isAbsolute: true }) };
  }

  private isRoot(id: string): boolean {
    return id === this.rootId || ROOT_NAME.test(id.toLowerCase().replace(/[^a-z\d]/g, ''));
  }
}

/** Folders in order of preference, each with what replaces it at the start of a path. */
class Folders {
  private readonly byPath = new Map<string, { rank: number; replacement: string }>();

  constructor(folders: readonly (readonly [string, string])[]) {
    for (const [rank, [folder, replacement]] of folders.entries())
      if (!this.byPath.has(folder)) this.byPath.set(folder, { rank, replacement });
  }

  /** Null if it lies in none of them. */
  shorten(path: string): string | null {
    let best: { rank: number; path: string } | undefined;
    for (const end of [0, ...[...path.matchAll(/\//g)].map(({ index }) => index + 1)]) {
      const folder = this.byPath.get(path.slice(0, end));
      if (folder && folder.rank < (best?.rank ?? Infinity))
        best = { rank: folder.rank, path: folder.replacement + path.slice(end) };
    }
    return best?.path ?? null;
  }
}

/** A base whose place in the project is unknown stands as a folder, which keeps its files apart from others. */
function folderFor(baseId: string): string {
  return `${baseId.toLowerCase().replace(/[%$(){}]/g, '')}/`;
}

function asFolder(path: string): string {
  return path === '' || path.endsWith('/') ? path : `${path}/`;
}

function withoutScheme(path: string): string {
  return fileLocation(path.replace(/^file:/i, ''));
}

function formerPath(uri: string, roots: Folders | null): string {
  const url = parseWebUrl(uri);
  if (url) return url.origin + url.pathname;
  const decoded = percentDecoded(uri);
  const path = withoutScheme(decoded);
  return isAbsolutePath(decoded) ? (roots?.shorten(path) ?? path.replace(FORMER_CHECKOUT, '')) : path;
}
