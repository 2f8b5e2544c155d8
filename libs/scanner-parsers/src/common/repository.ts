import type { ScannedAsset } from '../types';
import { newAsset, projectName } from './assets';
import { fileLocation } from './locations';
import { label } from './texts';

const SSH_URL = /^(?:git\+)?(?:ssh|git):\/\/(?:[^/]*@)?([^/:@]+)(?::\d+)?[/:]/i;
const SCP_STYLE = /^(?:[^/@]+@([^/:@]+)|([\w-]+\.[\w.-]+)):(?!\/\/)\/?/;
/** Where pipelines check out a repository. Some of these change with every build. */
const CHECKOUT =
  /^(?:github\/workspace|(?:home\/runner\/work|Users\/runner\/work|__w|[a-z]:\/a|(?:[^/]+\/){0,4}_work)\/[^/]+\/[^/]+|home\/vsts\/work\/\d+\/s|opt\/atlassian\/pipelines\/agent\/build)(?:\/|$)/i;

export function isAbsolutePath(path: string): boolean {
  return /^(?:file:|[a-z]:|[\\/])/i.test(path);
}

/** The rest of an absolute path, spelt by `fileLocation`, that starts with a pipeline's usual checkout folder. */
export function pathInCheckout(path: string): string | null {
  return CHECKOUT.test(path) ? path.replace(CHECKOUT, '') : null;
}

/** A scanned path from the project's root. Null if it does not show where that is. */
export function folderInCheckout(path: string): string | null {
  return isAbsolutePath(path) || path.startsWith('..') ? pathInCheckout(fileLocation(path)) : path;
}

/**
 * A project named after its repository, whichever way that was cloned, and the folder of it that was scanned.
 * `formerName` is its name where the report states no repository.
 */
export function repositoryAsset(
  url: unknown,
  scanned: string | null,
  formerName: string | null,
): ScannedAsset {
  const repository = projectName(
    label(url)
      ?.replace(/^git\+(?=http)/, '')
      .replace(SSH_URL, 'https://$1/')
      .replace(SCP_STYLE, 'https://$1$2/') ?? null,
  );
  if (repository === null) return newAsset('project', formerName);
  const name = label([repository, folderIn(repository, scanned ?? '')].filter(Boolean).join('/'));
  return { ...newAsset('project', name), ...(formerName !== null && formerName !== name && { formerName }) };
}

function folderIn(repository: string, scanned: string): string {
  if (scanned.includes('://') || SCP_STYLE.test(scanned)) return '';
  const segments = fileLocation(scanned)
    .split('/')
    .filter((segment) => segment !== '' && segment !== '.');
  const ownFolder = repository.slice(repository.lastIndexOf('/') + 1).toLowerCase();
  const own = segments.findIndex((segment) => segment.toLowerCase() === ownFolder);
  if (!isAbsolutePath(scanned) && segments[0] !== '..') return segments.slice(own === 0 ? 1 : 0).join('/');
  return (
    pathInCheckout(segments.join('/')) ??
    (own < 0 ? '' : segments.slice(segments[own + 1] === segments[own] ? own + 2 : own + 1).join('/'))
  );
}
