import { detach } from '@trisage/text-streams';
import type { ScannerFinding } from '../types';
import { label } from './texts';

export type Versions = Pick<ScannerFinding, 'installedVersion' | 'fixedVersion'>;

const INSTALLED =
  /^[ \t]*(?:(?:Installed|Reported|Remote) version|Installed package|Remote package installed)[ \t]*:[ \t]*(\S.*)/gim;
const FIXED = /^[ \t]*(?:Fixed (?:version|package|release)|Should be)[ \t]*:[ \t]*(?:>=[ \t]*)?(\S.*)/gim;
// Much quicker than the two above, and most output states no version.
const MAY_STATE_VERSIONS = /Installed|Reported|Remote [vVp]|Fixed|Should be/;
const MAX_VERSIONS = 5;

/** From lines such as `Installed version : 2.1` in a check's output. */
export function statedVersions(output: string | null): Versions {
  if (output === null || !MAY_STATE_VERSIONS.test(output))
    return { installedVersion: null, fixedVersion: null };
  return { installedVersion: versionsIn(output, INSTALLED), fixedVersion: versionsIn(output, FIXED) };
}

/** A check lists each installation or package that it found. */
export function versionList(candidates: readonly string[]): string | null {
  const versions = new Set(candidates.map((text) => text.trim()).filter((text) => /\d/.test(text)));
  return versions.size === 0 ? null : label(detach([...versions].slice(0, MAX_VERSIONS).join(', ')));
}

function versionsIn(output: string, pattern: RegExp): string | null {
  const found: string[] = [];
  for (let match; (match = pattern.exec(output));) found.push(match[1] ?? '');
  return versionList(found);
}
