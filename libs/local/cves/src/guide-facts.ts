import type { CveDetail } from './cve-detail.dto';

/** What a model is told about a CVE. EPSS and the exact score move daily, and would outdate every guide. */
export function guideFactsOf(cve: CveDetail): Record<string, unknown> {
  return {
    id: cve.id,
    status: cve.status,
    title: cve.title,
    description: cve.description,
    severity: cve.severity,
    cvssScore: cve.cvssScore,
    cvssVector: cve.cvssVector,
    band: cve.band,
    knownExploitedSince: cve.kevDateAdded,
    ...(cve.exploitedReports.length > 0 && { reportedExploitedBy: cve.exploitedReports }),
    publicExploitListed: cve.hasPublicPoc,
    ransomwareUseReported: cve.ransomwareSignal,
    products: cve.affectedProducts,
    fixedVersions: cve.fixedVersions,
    patchLinks: cve.patchLinks,
    advisoryLinks: cve.advisoryLinks,
    cisaRequiredAction: cve.requiredAction,
    affectedAssetCount: cve.affectedAssetCount,
    affectedAssets: cve.affectedAssets.map(({ id, score, findingIds, ...told }) => told),
  };
}
