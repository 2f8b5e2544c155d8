import { CRITICAL_VECTOR, DEFAULT_DAY, type ReferenceValues, type SsvcValues, toInstant } from './defaults';

export interface Cve5Values {
  id: string;
  /** A day or a time, as is `updated`. */
  published?: string;
  updated?: string;
  title?: string;
  description?: string;
  /** Null for a CVE that the issuer has not rated. */
  score?: number | null;
  /** Its prefix chooses the CVSS version. */
  vector?: string;
  vendor?: string;
  product?: string;
  /** Replaces `vendor` and `product`. */
  affected?: Record<string, unknown>[];
  cwes?: string[];
  references?: ReferenceValues[];
  /** Goes into a container of CISA's. */
  ssvc?: SsvcValues;
  rejected?: boolean;
}

export interface Cve5Record extends Record<string, unknown> {
  cveMetadata: { cveId: string; state: string; datePublished: string; dateUpdated: string };
  containers: { cna: Record<string, unknown>; adp?: Record<string, unknown>[] };
}

export function cve5Record(values: Cve5Values): Cve5Record {
  const { id, published = DEFAULT_DAY, updated = published, rejected = false, ssvc } = values;
  return {
    dataType: 'CVE_RECORD',
    dataVersion: '5.1',
    cveMetadata: {
      cveId: id,
      state: rejected ? 'REJECTED' : 'PUBLISHED',
      datePublished: toInstant(published),
      dateUpdated: toInstant(updated),
    },
    containers: {
      cna: {
        providerMetadata: { shortName: 'acme' },
        ...(rejected ? rejection(values) : publication(values)),
      },
      ...(ssvc && { adp: [cisaContainer(ssvc, updated)] }),
    },
  };
}

function rejection({ description = 'Not a flaw.' }: Cve5Values): object {
  return { rejectedReasons: [{ lang: 'en', value: description }] };
}

function publication(values: Cve5Values): object {
  const { id, title, score = 9.8, vector = CRITICAL_VECTOR, cwes = ['CWE-94'] } = values;
  const { vendor = 'Acme', product = 'Gate' } = values;
  const version = /^CVSS:([\d.]+)\//.exec(vector)?.[1] ?? '2.0';
  const metric = {
    [`cvssV${version.replace('.', '_')}`]: { version, baseScore: score, vectorString: vector },
  };
  return {
    ...(title && { title }),
    descriptions: [{ lang: 'en', value: values.description ?? `Code injection in Acme Gate (${id}).` }],
    affected: values.affected ?? [
      { vendor, product, versions: [{ version: '1.0', lessThan: '1.4', status: 'affected' }] },
    ],
    problemTypes: [{ descriptions: cwes.map((cweId) => ({ lang: 'en', type: 'CWE', cweId })) }],
    metrics: score === null ? [] : [metric],
    references: values.references ?? [{ url: `https://example.com/advisories/${id}` }],
  };
}

function cisaContainer(ssvc: SsvcValues, time: string): Record<string, unknown> {
  const options = [
    { Exploitation: ssvc.exploitation },
    { Automatable: ssvc.automatable },
    { 'Technical Impact': ssvc.technicalImpact },
  ];
  return {
    providerMetadata: { shortName: 'CISA-ADP' },
    metrics: [{ other: { type: 'ssvc', content: { timestamp: toInstant(time), options } } }],
  };
}
