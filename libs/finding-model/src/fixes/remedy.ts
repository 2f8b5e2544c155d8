import { hash } from 'node:crypto';
import { parsePurl } from '../decisions/purl';
import type { FindingDetails } from '../findings/details';
import { fixesAbove } from '../findings/versions';
import { packageUpdateOf, reachOf, upgradeOf } from './solution-text';

/** What closes a finding. Findings with one key are closed together, by one version that has all their fixes. */
export interface Remedy {
  key: string;
  /** What to upgrade, and to which version. Null for a patch or a change of settings. */
  upgrade: { product: string; version: string } | null;
  /** The fixes on newer release branches than that of `upgrade`. */
  laterFixes?: string[];
  /** Stands in for a solution that does not say what to update. */
  action?: string;
}

/** Null when no fix is known. */
export function remedyOf(details: FindingDetails, location: string): Remedy | null {
  const { packageName, fixedVersion, installedVersion, purls, rule, scanners, solution, title } = details;
  if (packageName && fixedVersion) {
    // Debian's and Alpine's openssl share a name, but not their versions.
    const purl = parsePurl(purls[0] ?? '');
    const key = `package ${purl ? `${purl.type}/${purl.name}` : location}`;
    return { key, upgrade: { product: packageName, version: fixedVersion }, laterFixes: details.laterFixes };
  }
  const ownKey = `rule ${scanners[0]} ${rule}${packageName ? ` ${location}` : ''}`;
  if (!solution) return fixedVersion ? { key: `${ownKey} ${fixedVersion}`, upgrade: null } : null;

  const upgrade = upgradeOf(solution, title);
  if (upgrade) {
    const { product, versions } = upgrade;
    const [version = versions, ...laterFixes] = fixesAbove(versions, installedVersion);
    return { key: `product ${product.toLowerCase()}`, upgrade: { product, version }, laterFixes };
  }
  const update = packageUpdateOf(solution, title);
  if (update) {
    const { system, name } = update;
    const action = solution.startsWith('Run ') ? solution : `Update the ${name} packages (${system})`;
    return { key: `update ${system} ${name}`.toLowerCase(), upgrade: null, action };
  }
  const reach = packageName ? 'rule' : reachOf(solution);
  if (reach === 'rule') return { key: ownKey, upgrade: null };
  const key = `text ${hash('sha1', solution.toLowerCase(), 'base64')}`;
  return { key: reach === 'location' ? `${key} ${location}` : key, upgrade: null };
}
