import { asNumber, type CsvRow } from '@trisage/text-streams';
import { cell } from '../../common/csv-reports';
import { cveIdsIn, cweIdsIn } from '../../common/identifiers';
import { severityOfScore, severityOfWord } from '../../common/ratings';
import { label, wholeNumber } from '../../common/texts';
import type { Severity } from '../../types';
import {
  acceptanceOf,
  AUDIT_HEADING,
  type CvssFields,
  cvssOf,
  type NessusItem,
  SEVERITY_BY_LEVEL,
} from './item';

export const PLUGIN_ID = ['Plugin ID', 'definition.id', 'Plugin'];
const PLUGIN_NAME = ['Plugin Name', 'definition.name', 'Name'];
export const RATING = ['Risk', 'Severity', 'definition.severity', 'Risk Factor'];

const CVSS_COLUMNS: CvssFields = {
  3: {
    scores: [
      'CVSS v3.0 Base Score',
      'CVSS V3 Base Score',
      'CVSS3 Base Score',
      'CVSSv3',
      'definition.cvss3.base_score',
    ],
    vectors: ['CVSS V3 Vector', 'CVSS3 Vector', 'definition.cvss3.base_vector'],
  },
  4: {
    scores: [
      'CVSS v4.0 Base Score',
      'CVSS V4 Base Score',
      'CVSS4 Base Score',
      'CVSSv4',
      'definition.cvss4.base_score',
    ],
    vectors: ['CVSS V4 Vector', 'CVSS4 Vector', 'definition.cvss4.base_vector'],
  },
  2: {
    scores: [
      'CVSS v2.0 Base Score',
      'CVSS V2 Base Score',
      'CVSS Base Score',
      'CVSS',
      'definition.cvss2.base_score',
    ],
    vectors: ['CVSS V2 Vector', 'CVSS Vector', 'definition.cvss2.base_vector'],
  },
};

// The levels that the XML export gives these results.
const AUDIT_RESULTS = new Map<string, Severity>([
  ['FAILED', 'high'],
  ['WARNING', 'medium'],
  ['ERROR', 'medium'],
  ['PASSED', 'info'],
]);
const OUTPUT_WRAPPING = /^(?:Plugin Output:|<plugin_output>)\s*|<\/plugin_output>$/g;
const AUDIT_CHECK = /<cm:compliance-check-name>([^<]+)/;
const AUDIT_SOLUTION =
  /^Solution ?:\s([^]*?)(?:\n\n(?:See Also|Reference|Policy Value|Actual Value)|$(?![^]))/m;

/** `firstSeenAt` is as the row writes it. */
export function readCsvItem(row: CsvRow): NessusItem {
  const cvss = cvssOf(CVSS_COLUMNS, (names) => cell(row, ...names));
  const references = cell(row, 'XREF', 'Cross References')?.match(/(?<=CWE ?[:#])\d+/g) ?? [];
  const family = cell(row, 'Family', 'Plugin Family', 'definition.family');
  const isSet = (...names: string[]): boolean => /^(?:true|yes)$/i.test(cell(row, ...names) ?? '');
  const item: NessusItem = {
    pluginId: wholeNumber(cell(row, ...PLUGIN_ID))?.toString() ?? null,
    pluginName: label(cell(row, ...PLUGIN_NAME)),
    pluginType: cell(row, 'Plugin Type', 'Check Type', 'definition.type')?.toLowerCase() ?? null,
    port: wholeNumber(cell(row, 'Port')),
    protocol: label(cell(row, 'Protocol')),
    url: cell(row, 'URL', 'URI'),
    severity: severityOf(row) ?? severityOfScore(cvss.cvssScore),
    description: cell(row, 'Description', 'definition.description', 'Synopsis', 'definition.synopsis'),
    solution: cell(row, 'Solution', 'Steps to Remediate', 'definition.solution'),
    output: cell(row, 'Plugin Output', 'Plugin Text', 'output')?.replace(OUTPUT_WRAPPING, '') ?? null,
    cveIds: cveIdsIn([cell(row, 'CVE', 'definition.cve', 'CVEs') ?? '']),
    cweIds: cweIdsIn([...(cell(row, 'CWE', 'definition.cwe')?.match(/\d+/g) ?? []), ...references]),
    ...cvss,
    firstSeenAt: cell(row, 'First Found', 'First Discovered', 'first_observed', 'First Seen'),
    patchDate: cell(row, 'Patch Publication Date', 'definition.patch_published', 'Patch Published'),
    triesDefaultAccount:
      isSet('Default Account', 'definition.default_account', 'default_account') ||
      family === 'Default Unix Accounts',
    family,
    synopsis: cell(row, 'Synopsis', 'definition.synopsis'),
    exploited: isSet('Exploited by Nessus', 'definition.exploited_by_nessus'),
    unsupported: isSet('Unsupported By Vendor', 'definition.unsupported_by_vendor'),
    suppression: acceptanceOf(
      cell(row, 'Accept Risk', 'risk_modified', 'Severity Modification Type'),
      cell(row, 'Accept Risk Comment', 'recast_reason'),
    ),
    audit: null,
  };
  return withAudit(item);
}

function severityOf(row: CsvRow): Severity | null {
  for (const column of RATING) {
    const rating = row.get(column);
    const severity =
      severityOfWord(rating) ??
      SEVERITY_BY_LEVEL[asNumber(rating) ?? -1] ??
      AUDIT_RESULTS.get(rating?.toUpperCase() ?? '');
    if (severity) return severity;
  }
  return null;
}

/** An audit's row packs the check's name, its advice and the value found, which may be a secret, in one cell. */
function withAudit(item: NessusItem): NessusItem {
  const heading = AUDIT_HEADING.exec(item.description ?? '');
  const check = label(heading?.[1] ?? AUDIT_CHECK.exec(item.output ?? '')?.[1]);
  if (check === null) return item;
  return {
    ...item,
    pluginType: 'local',
    description: null,
    solution: item.solution ?? AUDIT_SOLUTION.exec(item.description ?? '')?.[1] ?? null,
    output: null,
    audit: { check, passed: heading ? heading[2] === 'PASSED' : item.severity === 'info' },
  };
}
