import { hash } from 'node:crypto';
import { parsePurl } from '../decisions/purl';
import type { FindingDetails } from '../findings/details';
import { nearestFix } from '../findings/versions';

/** What closes a finding. Findings with one key are closed together, by the highest of their versions. */
export interface Remedy {
  key: string;
  /** What to upgrade, and to which version. Null for a patch or a change of settings. */
  upgrade: { product: string; version: string } | null;
}

const VERSIONS = String.raw`\d[\w.+-]*(?:(?: \/ |, (?:or )?)\d[\w.+-]*)*`;
const UPGRADE = new RegExp(
  String.raw`^(?:Upgrade|Update) (?:to )?(?!version\b|to\b)([^,;]{1,60}?) (?:to )?(?:versions? )?v?(${VERSIONS}),? or (?:later|higher|newer|above)\b`,
  'i',
);
/** Many rules share these words and mean a different patch by them. */
const BOILERPLATE =
  /\b(?:affected (?:packages?|applications?|files?|services?|software|hosts?|systems?)|set of patches|appropriate|relevant|referenced|vendor|advisory|the latest version\.|to version)/i;
const PATCH_ID = /\b(?:KB ?\d{6,}|MS\d\d-\d{3})\b/i;

/** Null when no fix is known. */
export function remedyOf(details: FindingDetails, location: string): Remedy | null {
  const { packageName, fixedVersion, installedVersion, purls, rule, scanners, solution } = details;
  if (packageName && fixedVersion) {
    // Debian's and Alpine's openssl share a name, but not their versions.
    const purl = parsePurl(purls[0] ?? '');
    const key = `package ${purl ? `${purl.type}/${purl.name}` : location}`;
    return { key, upgrade: { product: packageName, version: fixedVersion } };
  }
  const ownKey = `rule ${scanners[0]} ${rule}${packageName ? ` ${location}` : ''}`;
  if (!solution) return fixedVersion ? { key: `${ownKey} ${fixedVersion}`, upgrade: null } : null;

  const [, product, versions] = UPGRADE.exec(solution) ?? [];
  if (product && versions) {
    const version = nearestFix(versions.replaceAll(', or ', ', '), installedVersion);
    return { key: `product ${product.toLowerCase()}`, upgrade: { product, version } };
  }
  const isSpecific = !packageName && (PATCH_ID.test(solution) || !BOILERPLATE.test(solution));
  return {
    key: isSpecific ? `text ${hash('sha1', solution.toLowerCase(), 'base64')}` : ownKey,
    upgrade: null,
  };
}
