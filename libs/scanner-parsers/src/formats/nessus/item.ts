import { asInstant, asNumber, type XmlElement } from '@trisage/text-streams';
import { cveIdsIn, cweIdsIn } from '../../common/identifiers';
import { asCvssScore, type Cvss, NO_CVSS, severityOfScore, severityOfWord } from '../../common/ratings';
import { label } from '../../common/texts';
import type { Severity, Suppression } from '../../types';

/** One result of one plugin, whichever version of the format it came in. */
export interface NessusItem extends Cvss {
  pluginId: string | null;
  pluginName: string | null;
  /** `local`, `remote`, `combined` or `summary`. */
  pluginType: string | null;
  port: number | null;
  protocol: string | null;
  /** The affected page, where the export has a field for it. */
  url?: string | null;
  severity: Severity | null;
  description: string | null;
  solution: string | null;
  output: string | null;
  cveIds: string[];
  cweIds: string[];
  firstSeenAt: string | null;
  /** Whether it signed in with a well-known password, which its output then states. */
  triesDefaultAccount: boolean;
  family: string | null;
  synopsis: string | null;
  /** Whether the plugin itself got in. */
  exploited: boolean;
  unsupported: boolean;
  suppression?: Suppression;
  /** `2018/09/11`. */
  patchDate?: string | null;
  audit: { check: string; passed: boolean } | null;
}

export const SEVERITY_BY_LEVEL: readonly Severity[] = ['info', 'low', 'medium', 'high', 'critical'];
export const AUDIT_HEADING = /^"(.{1,500}?)" ?: ?\[(PASSED|FAILED|WARNING|ERROR)\]/;

// The second names are those of web application scans.
const CVSS_FIELDS: CvssFields = {
  3: { scores: ['cvss3_base_score', 'cvssv3'], vectors: ['cvss3_vector', 'cvssv3_vector'] },
  4: { scores: ['cvss4_base_score', 'cvssv4'], vectors: ['cvss4_vector', 'cvssv4_vector'] },
  2: { scores: ['cvss_base_score', 'cvss'], vectors: ['cvss_vector'] },
};

/** What an export calls the score and the vector of each version. */
export type CvssFields = Record<2 | 3 | 4, { scores: string[]; vectors: string[] }>;

// Version 3 first, as Nessus itself rates by it.
const VERSIONS = [
  [3, 'CVSS:3.0/'],
  [4, 'CVSS:4.0/'],
  [2, ''],
] as const;

export function readItem(element: XmlElement): NessusItem {
  const { cvssScore, cvssVector } = cvssOf(CVSS_FIELDS, (names) => element.textOf(...names));
  const references = element.textsOf('xref');
  const item: NessusItem = {
    pluginId: label(element.attribute('pluginID')),
    pluginName: label(element.attribute('pluginName') ?? element.textOf('plugin_name')),
    pluginType: element.textOf('plugin_type')?.toLowerCase() ?? null,
    port: asNumber(element.attribute('port')),
    protocol: label(element.attribute('protocol')),
    severity:
      SEVERITY_BY_LEVEL[asNumber(element.attribute('severity')) ?? -1] ??
      severityOfWord(element.attribute('severity')) ??
      severityOfWord(element.textOf('risk_factor')) ??
      severityOfScore(cvssScore),
    description: element.textOf('description', 'synopsis'),
    solution: element.textOf('solution'),
    output: element.textOf('plugin_output'),
    cveIds: cveIdsIn([...element.textsOf('cve'), ...references.filter((text) => text.startsWith('CVE'))]),
    cweIds: cweIdsIn([...element.textsOf('cwe'), ...references.filter((text) => text.startsWith('CWE'))]),
    cvssScore,
    cvssVector,
    firstSeenAt: asInstant(element.textOf('first_found')),
    triesDefaultAccount:
      element.textOf('default_account') === 'true' ||
      element.attribute('pluginFamily') === 'Default Unix Accounts',
    family: element.attribute('pluginFamily'),
    synopsis: element.textOf('synopsis'),
    exploited: element.textOf('exploited_by_nessus') === 'true',
    unsupported: element.textOf('unsupported_by_vendor') === 'true',
    patchDate: element.textOf('patch_publication_date'),
    suppression: acceptanceOf(element.textOf('severity_modification_type'), element.textOf('recast_reason')),
    audit: null,
  };
  return withAudit(item, element);
}

/** Tenable's platforms mark a finding whose risk was accepted there. */
export function acceptanceOf(mark: string | null, comment: string | null): Suppression | undefined {
  if (!/^(?:accepted|true|yes)$/i.test(mark ?? '')) return undefined;
  return {
    state: 'accepted',
    statement: ['Risk accepted in Tenable', label(comment)].filter(Boolean).join(': '),
  };
}

/** One plugin runs all the checks of an audit. Older exports name the check only in the description. */
function withAudit(item: NessusItem, element: XmlElement): NessusItem {
  const heading = AUDIT_HEADING.exec(item.description ?? '');
  const check = label(element.textOf('compliance-check-name') ?? heading?.[1]);
  if (check === null) return item;
  const result = element.textOf('compliance-result') ?? heading?.[2];
  return {
    ...item,
    pluginType: 'local',
    // The item's own description quotes the value found, which may be a secret.
    description: element.textOf('compliance-info'),
    solution: element.textOf('compliance-solution') ?? item.solution,
    output: element.textOf('compliance-actual-value') ?? item.output,
    audit: { check, passed: result?.toUpperCase() === 'PASSED' },
  };
}

export function cvssOf(fields: CvssFields, valueOf: (names: string[]) => string | null): Cvss {
  for (const [version, prefix] of VERSIONS) {
    const cvssScore = asCvssScore(valueOf(fields[version].scores));
    if (cvssScore === null) continue;
    const vector = label(valueOf(fields[version].vectors))?.replace(/^CVSS\d#/, '');
    return { cvssScore, cvssVector: vector?.startsWith('AV:') ? prefix + vector : (vector ?? null) };
  }
  return NO_CVSS;
}
