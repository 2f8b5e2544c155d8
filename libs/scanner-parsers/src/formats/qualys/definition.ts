import { cveIdsIn, cweIdsIn } from '../../common/identifiers';
import { asCvssScore, type Cvss, NO_CVSS, severityOfWord } from '../../common/ratings';
import { label, plainText, solutionText } from '../../common/texts';
import type { ScannerFinding, Severity } from '../../types';
import type { Fields } from './fields';

/** What Qualys's knowledge base says about a QID. */
export interface Definition extends Pick<ScannerFinding, 'description' | 'solution' | 'cveIds' | 'cweIds'> {
  title: string | null;
  category: string;
  severity: Severity | null;
  cvss: Cvss;
}

export const TITLE = ['TITLE', 'VULN_TITLE', 'VULNERABILITY_TITLE'];
export const INFORMATION = /^(?:ig|info|information(?:al|.gathered)?|service)$/i;

export const LEVELS: readonly Severity[] = ['info', 'info', 'low', 'medium', 'high', 'critical'];
const CVSS_FIELDS = [
  { prefix: 'CVSS:3.1/', names: ['CVSS3.1_BASE', 'CVSSV3.1_BASE', 'CVSSV3.1_BASE_NVD'] },
  { prefix: 'CVSS:3.0/', names: ['CVSS3_BASE', 'CVSS3_SCORE/CVSS3_BASE', 'CVSS_V3/BASE', 'CVSSV3_BASE'] },
  { prefix: '', names: ['CVSS_BASE', 'CVSS_SCORE/CVSS_BASE', 'CVSSV2_BASE', 'CVSSV2_BASE_NVD'] },
];

export function readDefinition(fields: Fields): Definition {
  const solution = solutionText(plainText(fields.get('SOLUTION')));
  return {
    title: label(fields.get(...TITLE)),
    category: label(fields.get('CATEGORY')) ?? '',
    severity: readSeverity(fields),
    description: plainText(fields.get('THREAT', 'DIAGNOSIS', 'DESCRIPTION')),
    solution: /^not applicable\.?$/i.test(solution ?? '') ? null : solution,
    cveIds: readCveIds(fields),
    cweIds: cweIdsIn(fields.get('CWE')?.match(/\d+/g) ?? []),
    cvss: readCvss(fields),
  };
}

/** In PCI reports, `SEVERITY` is the card industry's scale and `Q_SEVERITY` is Qualys's own. */
export function readSeverity(fields: Fields): Severity | null {
  const rating = fields.get('Q_SEVERITY', 'SEVERITY', 'SEVERITY_LEVEL', 'KB_SEVERITY');
  return LEVELS[Number(/\b[0-5]\b/.exec(rating ?? '')?.[0])] ?? severityOfWord(rating);
}

export function readCveIds(fields: Fields): string[] {
  return cveIdsIn(
    ['CVE_ID', 'CVE', 'CVE_ID_LIST/CVE_ID/ID', 'CVE_LIST/CVE/ID'].flatMap((name) => fields.get(name) ?? []),
  );
}

/** Written as `7.5`, or as `7.5 (AV:N/AC:L/…)`. */
export function readCvss(fields: Fields): Cvss {
  for (const { prefix, names } of CVSS_FIELDS) {
    const text = fields.get(...names) ?? '';
    const cvssScore = asCvssScore(/^[\d.,]+/.exec(text)?.[0]);
    const vector = label(/\bAV:[\w:/]+/.exec(text)?.[0]);
    if (cvssScore !== null) return { cvssScore, cvssVector: vector && prefix + vector };
  }
  return NO_CVSS;
}
