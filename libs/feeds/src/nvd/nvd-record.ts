import {
  type AffectedProduct,
  type CvssRating,
  type CvssVersion,
  parseCpe,
  type SourceRecord,
  type VersionRange,
} from '@trisage/cve-model';
import { asInstant, asObject, asObjects, asText, asTexts, type JsonObject } from '@trisage/text-streams';
import { cweIdsIn, requireCveId } from '../files/ids';
import { InvalidRecord } from '../files/tally';
import { addRating, childrenOf, englishText, latestSsvc, readReferences } from '../records/fields';
import { issuerProducts, ProductList, rangeOf } from '../records/products';

const CVSS_METRICS: [string, CvssVersion][] = [
  ['cvssMetricV40', '4.0'],
  ['cvssMetricV31', '3.1'],
  ['cvssMetricV30', '3.0'],
  ['cvssMetricV2', '2.0'],
];
const REJECTION_NOTICE = /^(\*\* REJECT \*\*|Rejected reason:)/;

/** Reads one entry of `vulnerabilities`. */
export function toNvdRecord(entry: unknown): SourceRecord {
  const cve = asObject(asObject(entry)?.['cve']) ?? {};
  const id = requireCveId(cve['id']);
  const publishedAt = asInstant(cve['published']);
  const modifiedAt = asInstant(cve['lastModified']);
  if (!modifiedAt) throw new InvalidRecord(`${id} has no valid "lastModified" time`);

  const description = englishText(cve['descriptions']);
  const status = asText(cve['vulnStatus']);
  const metrics = asObject(cve['metrics']) ?? {};
  const weaknesses = childrenOf(asObjects(cve['weaknesses']), 'description');
  return {
    id,
    source: 'nvd',
    rejected: status ? status.toLowerCase() === 'rejected' : REJECTION_NOTICE.test(description ?? ''),
    publishedAt,
    modifiedAt,
    title: null,
    description,
    ratings: ratingsIn(metrics),
    ssvc: latestSsvc(asObjects(metrics['ssvcV203']).map(({ ssvcData }) => ssvcData)),
    cweIds: cweIdsIn(asTexts(weaknesses.map(({ value }) => value))),
    products: [...cpeProducts(cve['configurations']), ...issuerProducts(affectedLists(cve))],
    references: readReferences(asObjects(cve['references'])),
  };
}

function ratingsIn(metrics: JsonObject): CvssRating[] {
  const ratings: CvssRating[] = [];
  for (const [key, version] of CVSS_METRICS) {
    for (const { cvssData, source, type } of asObjects(metrics[key])) {
      addRating(ratings, cvssData, {
        version,
        ratedBy: asText(source) ?? 'unknown',
        primary: type === 'Primary',
      });
    }
  }
  return ratings;
}

function cpeProducts(configurations: unknown): AffectedProduct[] {
  const products = new ProductList('cpe');
  for (const node of childrenOf(asObjects(configurations), 'nodes')) {
    for (const match of asObjects(node['cpeMatch'])) {
      const { vulnerable, criteria, versionEndExcluding: before } = match;
      // A CPE that is not vulnerable only names the platform that the flawed product runs on.
      const cpe = vulnerable === false || vulnerable === 'false' ? null : parseCpe(asText(criteria) ?? '');
      if (cpe) products.add(cpe.vendor, cpe.product, [asText(before)], [cpe.version ?? boundsOf(match)]);
    }
  }
  return products.toArray();
}

/** The version `-` is a product's only, unnumbered one, and must not stand for all of them. */
function boundsOf(match: JsonObject): string | VersionRange {
  const range = rangeOf({
    from: match['versionStartIncluding'],
    after: match['versionStartExcluding'],
    upTo: match['versionEndIncluding'],
    before: match['versionEndExcluding'],
  });
  return Object.keys(range).length === 0 && asText(match['criteria'])?.split(':')[5] === '-' ? '-' : range;
}

function affectedLists({ affected, sourceIdentifier }: JsonObject): unknown[] {
  const rank = ({ source }: JsonObject): number => (source === sourceIdentifier ? 0 : 1);
  return asObjects(affected)
    .sort((a, b) => rank(a) - rank(b))
    .map(({ affectedData }) => affectedData);
}
