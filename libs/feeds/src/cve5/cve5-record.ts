import type { CvssRating, CvssVersion, SourceRecord } from '@trisage/cve-model';
import { asInstant, asObject, asObjects, asText, at, type JsonObject, quoted } from '@trisage/text-streams';
import { cweIdsIn, requireCveId } from '../files/ids';
import { InvalidRecord } from '../files/tally';
import { addRating, childrenOf, englishText, latestSsvc, readReferences } from '../records/fields';
import { issuerProducts } from '../records/products';

const CVSS_METRICS: [string, CvssVersion][] = [
  ['cvssV4_0', '4.0'],
  ['cvssV3_1', '3.1'],
  ['cvssV3_0', '3.0'],
  ['cvssV2_0', '2.0'],
];

const NVD_TAGS = new Map([
  ['broken-link', 'Broken Link'],
  ['exploit', 'Exploit'],
  ['government-resource', 'US Government Resource'],
  ['issue-tracking', 'Issue Tracking'],
  ['mailing-list', 'Mailing List'],
  ['media-coverage', 'Press/Media Coverage'],
  ['mitigation', 'Mitigation'],
  ['not-applicable', 'Not Applicable'],
  ['patch', 'Patch'],
  ['permissions-required', 'Permissions Required'],
  ['product', 'Product'],
  ['release-notes', 'Release Notes'],
  ['technical-description', 'Technical Description'],
  ['third-party-advisory', 'Third Party Advisory'],
  ['vdb-entry', 'VDB Entry'],
  ['vendor-advisory', 'Vendor Advisory'],
]);

export function toCve5Record(value: unknown): SourceRecord {
  const record = asObject(value) ?? {};
  const metadata = asObject(record['cveMetadata']) ?? {};
  const id = requireCveId(metadata['cveId']);
  const state = asText(metadata['state'])?.toUpperCase();
  if (state !== 'PUBLISHED' && state !== 'REJECTED') {
    throw new InvalidRecord(`${id} is neither published nor rejected: its state is ${quoted(state)}`);
  }

  const { cna, adp } = asObject(record['containers']) ?? {};
  const issuer = asObject(cna) ?? {};
  const containers = [issuer, ...asObjects(adp)];
  const publishedAt = asInstant(metadata['datePublished']);
  const modifiedAt =
    asInstant(metadata['dateUpdated']) ??
    asInstant(metadata['dateRejected']) ??
    asInstant(at(issuer, 'providerMetadata', 'dateUpdated')) ??
    publishedAt;
  if (!modifiedAt) throw new InvalidRecord(`${id} has no valid "dateUpdated" time`);

  const problems = childrenOf(childrenOf(containers, 'problemTypes'), 'descriptions');
  const otherMetrics = childrenOf(childrenOf(containers, 'metrics'), 'other');
  const rejectedReason = state === 'REJECTED' ? englishText(issuer['rejectedReasons']) : null;
  return {
    id,
    source: 'cve5',
    rejected: state === 'REJECTED',
    publishedAt,
    modifiedAt,
    title: asText(issuer['title']),
    description: rejectedReason ?? englishText(issuer['descriptions']),
    ratings: ratingsIn(containers),
    ssvc: latestSsvc(otherMetrics.filter(({ type }) => type === 'ssvc').map(({ content }) => content)),
    cweIds: cweIdsIn(problems.map(({ cweId, description }) => asText(cweId) ?? asText(description) ?? '')),
    products: issuerProducts(containers.map(({ affected }) => affected)),
    references: readReferences(childrenOf(containers, 'references'), (tag) =>
      NVD_TAGS.get(tag.toLowerCase()),
    ),
  };
}

/** The first container is the issuer's, and its ratings are the primary ones. */
function ratingsIn(containers: JsonObject[]): CvssRating[] {
  const ratings: CvssRating[] = [];
  for (const [index, container] of containers.entries()) {
    const { shortName, orgId } = asObject(container['providerMetadata']) ?? {};
    const ratedBy = asText(shortName) ?? asText(orgId) ?? 'unknown';
    for (const metric of asObjects(container['metrics'])) {
      for (const [key, version] of CVSS_METRICS) {
        addRating(ratings, metric[key], { version, ratedBy, primary: index === 0 });
      }
    }
  }
  return ratings;
}
