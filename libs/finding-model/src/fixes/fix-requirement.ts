import { VERSION_SCHEMES, type VersionScheme } from '@trisage/versions';
import type { ChainedUpdate } from './microsoft-updates';

/** The fields of an open finding that planning needs. */
export interface Fixable {
  id: number;
  assetId: number;
  exactScore: number;
  /** The remedy's key, and after a tab its place, if it has one. */
  fixKey: string | null;
  /** The remedy's need, as `requirementText` writes it. */
  fixVersion: string | null;
}

/** The version or update that a fix must reach to close a finding. */
export type FixRequirement =
  /** One version for each release branch, lowest first. */
  | { type: 'version'; scheme: VersionScheme; versions: string[] }
  | ({ type: 'update' } & ChainedUpdate)
  | { type: 'latest' | 'supported' };

/** A compact text form, because the plan reads it for every open finding. */
export function requirementText(need: FixRequirement): string {
  if (need.type === 'version') return `${need.scheme}\t${need.versions.join(', ')}`;
  if (need.type !== 'update') return `${need.type}\t`;
  return ['update', need.month, need.build, need.kbs.join(), need.isProven ? 'proven' : ''].join('\t');
}

/** Findings that an earlier release stored hold a plain list of versions until they are next evaluated. */
export function parseRequirement(text: string): FixRequirement {
  const [type, first = '', build = '', kbs = '', proven] = text.includes('\t')
    ? text.split('\t')
    : ['', text];
  if (type === 'latest' || type === 'supported') return { type };
  if (type === 'update')
    return { type, month: first, build, kbs: kbs ? kbs.split(',') : [], isProven: !!proven };
  const scheme = VERSION_SCHEMES.find((known) => known === type) ?? 'generic';
  return { type: 'version', scheme, versions: first.split(', ') };
}
