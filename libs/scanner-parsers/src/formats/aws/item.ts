import { asText, checkLimit, type JsonObject } from '@trisage/text-streams';
import { advisoryIds } from '../../common/identifiers';
import { type Advisory, NO_PACKAGE, packageFinding } from '../../common/package-finding';
import type { ItemStatus } from '../../common/report-builder';
import { statedPackage } from '../../common/stated-advisory';
import { solutionText } from '../../common/texts';
import { withDetection } from '../../detection/detect';
import { distroRatingOf } from '../../detection/stated';
import type { ScannerFinding } from '../../types';

/** A finding of Inspector's own API, or of Security Hub. */
export interface AwsItem {
  /** Absent for Inspector, whichever way its findings came. */
  product?: string;
  resources: JsonObject[];
  status: ItemStatus;
  firstSeenAt: string | null;
  /** For a resource with this operating system. They have no asset yet. */
  findingsOn(platform: string | null): ScannerFinding[];
}

/** The two layouts have many fields in common, but for the case of the first letter. */
export function field(value: unknown, ...names: string[]): unknown {
  return names.reduce((current, name) => {
    const object = (current ?? {}) as JsonObject;
    return object[name] ?? object[name.charAt(0).toUpperCase() + name.slice(1)];
  }, value);
}

export function adviceOf(finding: JsonObject): string | null {
  const parts = ['text', 'url'].map((name) => asText(field(finding, 'remediation', 'recommendation', name)));
  return solutionText(
    parts.filter((part) => part && !/^none provided$|^remediation is available/i.test(part)).join(' '),
  );
}

export interface StatedPackages {
  packages: JsonObject[];
  platform: string | null;
  fixAvailable: unknown;
  vendor: unknown;
  vendorRating: unknown;
}

export function packageFindings(advisory: Advisory, stated: StatedPackages): ScannerFinding[] {
  checkLimit('assetFindings', stated.packages.length);
  const { cveIds, aliases } = advisoryIds(advisory.id, advisory.otherIds);
  checkLimit('assetIds', stated.packages.length * (cveIds.length + aliases.length));
  const fixState = stated.fixAvailable === 'NO' ? 'not_fixed' : undefined;
  return (stated.packages.length > 0 ? stated.packages : [{}]).map((one) => {
    const [manager, epoch, version, release, fixed] = [
      'packageManager',
      'epoch',
      'version',
      'release',
      'fixedInVersion',
    ].map((name) => asText(field(one, name)));
    const isSystem = manager === 'OS';
    const distroRating = isSystem ? distroRatingOf(stated.vendorRating, stated.vendor) : null;
    const affected = statedPackage({
      name: field(one, 'name'),
      version: version && `${Number(epoch) ? `${epoch}:` : ''}${version}${release ? `-${release}` : ''}`,
      ecosystem: isSystem ? stated.platform?.split(/[_ ]/)[0]?.replace(/^rhel$/i, 'redhat') : manager,
      path: field(one, 'filePath'),
      fixed: fixed && /\d/.test(fixed) ? fixed.replace(/^0:/, '') : null,
    });
    // AWS's title lists all the packages, and so changes as they are upgraded.
    const title = affected.name === null ? advisory.title : null;
    return packageFinding('', { ...advisory, title, distroRating, fixState }, affected);
  });
}

/** A check of how a resource is set up, or a threat that was seen on it. */
export function resourceFinding(advisory: Advisory, details: Partial<ScannerFinding>): ScannerFinding {
  const finding = { ...packageFinding('', advisory, NO_PACKAGE), ...details };
  const method = finding.kind === 'misconfiguration' ? 'source' : null;
  return withDetection(finding, { method, unrated: advisory.unrated });
}
