import { VERSION_SCHEMES, type VersionScheme } from '@trisage/versions';
import type { ChainedUpdate } from './microsoft-updates';

/** The little of an open finding that planning needs. */
export interface Fixable {
  id: number;
  assetId: number;
  exactScore: number;
  /** The remedy's key, and after a tab its place, if it has one. */
  fixKey: string | null;
  /** The remedy's need, as `needText` writes it. */
  fixVersion: string | null;
}

/** How far a finding's fix must go. */
export type Need =
  /** One version for each release branch, lowest first. */
  | { type: 'version'; scheme: VersionScheme; versions: string[] }
  | ({ type: 'update' } & ChainedUpdate)
  | { type: 'latest' | 'supported' };

/** Short, because the plan reads this of every open finding. */
export function needText(need: Need): string {
  if (need.type === 'version') return `${need.scheme}\t${need.versions.join(', ')}`;
  if (need.type !== 'update') return `${need.type}\t`;
  return ['update', need.month, need.build, need.kbs.join(), need.isProven ? 'proven' : ''].join('\t');
}

/** A bare list of versions is what a finding holds until it is next settled. */
export function readNeed(text: string): Need {
  const [type, first = '', build = '', kbs = '', proven] = text.includes('\t')
    ? text.split('\t')
    : ['', text];
  if (type === 'latest' || type === 'supported') return { type };
  if (type === 'update')
    return { type, month: first, build, kbs: kbs ? kbs.split(',') : [], isProven: !!proven };
  const scheme = VERSION_SCHEMES.find((known) => known === type) ?? 'generic';
  return { type: 'version', scheme, versions: first.split(', ') };
}
