import { CRITICAL_VECTOR, DEFAULT_DAY, type ReferenceValues, type SsvcValues, toInstant } from './defaults';

export interface NvdCveValues {
  id: string;
  /** A day or a time, as is `lastModified`. */
  published?: string;
  lastModified?: string;
  description?: string;
  /** Null for a CVE that nobody has rated. */
  score?: number | null;
  /** Its prefix chooses the CVSS version. */
  vector?: string;
  ratedBy?: string;
  /** CPE names, or whole `cpeMatch` entries. */
  cpes?: (string | Record<string, unknown>)[];
  /** The issuer's products, as in CVE JSON 5. */
  affected?: Record<string, unknown>[];
  cwes?: string[];
  references?: ReferenceValues[];
  ssvc?: SsvcValues;
  rejected?: boolean;
}

/** The `cve` member of an entry in `vulnerabilities`. */
export interface NvdCve extends Record<string, unknown> {
  id: string;
  published: string;
  lastModified: string;
}

const NVD = 'nvd@nist.gov';
const ISSUER = 'cna@example.com';

export function nvdCve(values: NvdCveValues): NvdCve {
  const { id, published = DEFAULT_DAY, lastModified = published, rejected = false, affected } = values;
  const { cpes = ['cpe:2.3:a:acme:gate:*:*:*:*:*:*:*:*'], cwes = ['CWE-94'] } = values;
  const cpeMatch = cpes.map((cpe) => (typeof cpe === 'string' ? { vulnerable: true, criteria: cpe } : cpe));
  const usualDescription = rejected ? 'Rejected reason: not a flaw.' : `Code injection in Acme Gate (${id}).`;
  const basics = {
    id,
    sourceIdentifier: ISSUER,
    published: nvdTime(published),
    lastModified: nvdTime(lastModified),
    vulnStatus: rejected ? 'Rejected' : 'Analyzed',
    descriptions: [{ lang: 'en', value: values.description ?? usualDescription }],
  };
  if (rejected) return { ...basics, metrics: {}, references: [] };
  return {
    ...basics,
    ...(affected && { affected: [{ source: ISSUER, affectedData: affected }] }),
    metrics: { ...cvssMetrics(values), ...ssvcMetrics(values.ssvc, lastModified) },
    weaknesses: [{ source: NVD, type: 'Primary', description: cwes.map((value) => ({ lang: 'en', value })) }],
    ...(cpes.length > 0 && { configurations: [{ nodes: [{ operator: 'OR', negate: false, cpeMatch }] }] }),
    references: values.references ?? [{ url: `https://example.com/advisories/${id}` }],
  };
}

/** An API page or a feed file. */
export function nvdPage(
  cves: NvdCve[],
  { startIndex = 0, totalResults = cves.length, timestamp = DEFAULT_DAY } = {},
): Record<string, unknown> {
  return {
    resultsPerPage: cves.length,
    startIndex,
    totalResults,
    format: 'NVD_CVE',
    version: '2.0',
    timestamp: nvdTime(timestamp),
    vulnerabilities: cves.map((cve) => ({ cve })),
  };
}

function nvdTime(dayOrTime: string): string {
  return toInstant(dayOrTime).replace('Z', '');
}

function cvssMetrics({ score = 9.8, vector = CRITICAL_VECTOR, ratedBy = NVD }: NvdCveValues): object {
  if (score === null) return {};
  const version = /^CVSS:([\d.]+)\//.exec(vector)?.[1] ?? '2.0';
  const key = version === '2.0' ? 'cvssMetricV2' : `cvssMetricV${version.replace('.', '')}`;
  const type = ratedBy === NVD ? 'Primary' : 'Secondary';
  return {
    [key]: [{ source: ratedBy, type, cvssData: { version, vectorString: vector, baseScore: score } }],
  };
}

function ssvcMetrics(ssvc: SsvcValues | undefined, time: string): object {
  if (!ssvc) return {};
  const options = Object.entries(ssvc).map((option) => Object.fromEntries([option]));
  return { ssvcV203: [{ ssvcData: { timestamp: toInstant(time), role: 'CISA Coordinator', options } }] };
}
