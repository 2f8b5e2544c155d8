import type { Confidence } from '@trisage/cve-model';
import { baseFinding } from '../../common/base-finding';
import { evidenceOf } from '../../common/evidence';
import { parseWebUrl, portLocation } from '../../common/locations';
import { patchFactsIn, patchReleaseOf, withFixFacts } from '../../common/patch-facts';
import { statedVersions, versionList, type Versions } from '../../common/stated-versions';
import { label, wholeNumber } from '../../common/texts';
import { pathLocation } from '../../common/web-sites';
import { withDetection } from '../../detection/detect';
import type { ScannerFinding } from '../../types';
import { type Definition, INFORMATION, readCveIds, readCvss, readSeverity } from './definition';
import type { Fields } from './fields';

const SENSITIVE = /^sensitive.content$/i;
// Beyond what `evidenceOf` knows: Qualys prints guessed logins and collected cookies as bare tables.
const PRINTS_SECRETS = /brute.?force|cookie|session|default (?:user|admin)/i;
const PACKAGE_TABLE = /^Package\s+Installed Version\s+Required Version[ \t]*\r?\n/im;
const FIRST_SEEN = ['FIRST_FOUND', 'FIRST_DETECTED', 'FIRST_FOUND_DATETIME', 'FIRST_TIME_DETECTED'];

export function readQid(fields: Fields): string | null {
  return wholeNumber(fields.get('QID'))?.toString() ?? null;
}

export function isFixed(fields: Fields): boolean {
  return says(fields, /^fixed$/i, 'VULN_STATUS', 'STATUS');
}

function suppressionOf(fields: Fields): Pick<ScannerFinding, 'suppression'> {
  const reason = fields.get('IGNORED_REASON', 'IGNORE_INFORMATION/REASON', 'IGNORE_REASON');
  const comment = label(fields.get('IGNORED_COMMENT', 'IGNORE_INFORMATION/COMMENT', 'IGNORE_COMMENT'));
  const isIgnored =
    says(fields, /^(?:yes|true|1)$/i, 'IGNORED', 'IS_IGNORED', 'DISABLED', 'IS_DISABLED') ||
    says(fields, /ignored/i, 'TICKET_STATE');
  const isFalse =
    says(fields, /^approved$/i, 'FALSE_POSITIVE_STATUS') ||
    (isIgnored && /false.?positive|not.?applicable/i.test(reason ?? ''));
  if (!isIgnored && !isFalse) return {};
  const statement = [`${isFalse ? 'False positive' : 'Ignored'} in Qualys`, comment]
    .filter(Boolean)
    .join(': ');
  return { suppression: { state: isFalse ? 'dismissed' : 'accepted', statement } };
}

function says(fields: Fields, pattern: RegExp, ...names: string[]): boolean {
  return names.some((name) => pattern.test(fields.get(name) ?? ''));
}

/** A finding that still lacks its QID's definition, and has `firstSeenAt` as the report writes it. */
export function readDetection(fields: Fields, assetKey: string, qid: string, isWeb: boolean): ScannerFinding {
  const type = fields.get('TYPE', 'TYPE_DETECTED') ?? '';
  const output = fields.get('RESULT', 'RESULTS', 'DATA');
  const parameter = fields.get('PARAM', 'PARAM/COOKIE');
  const authentication = fields.get('AUTHENTICATION');
  return {
    ...baseFinding({
      assetKey,
      location: locationOf(fields, isWeb),
      rule: qid,
      title: `Qualys QID ${qid}`,
      severity: readSeverity(fields) ?? 'info',
    }),
    kind: SENSITIVE.test(type) ? 'secret' : 'vulnerability',
    cveIds: readCveIds(fields),
    ...readCvss(fields),
    ...versionsIn(output),
    ...withFixFacts(
      isWeb || INFORMATION.test(type)
        ? {}
        : { ...patchFactsIn(output), ...patchReleaseOf(fields.get('PATCH_RELEASED')) },
    ),
    // A web finding's requests and responses are left out: they carry the scan's session.
    evidence: SENSITIVE.test(type) ? null : evidenceOf(parameter ? `Parameter ${parameter}` : output, ''),
    firstSeenAt: fields.get(...FIRST_SEEN),
    needsCredentials: isWeb && authentication !== null ? /^required$/i.test(authentication) : null,
    ...suppressionOf(fields),
    // Completed with the definition.
    detection: { method: isWeb ? 'probed' : null, confidence: confidenceOf(type) },
  };
}

function confidenceOf(type: string): Confidence | null {
  if (/^(?:practice|potential)/i.test(type)) return 'tentative';
  return /^(?:vuln|confirmed)/i.test(type) ? 'firm' : null;
}

export function isInformation(fields: Fields): boolean {
  return INFORMATION.test(fields.get('TYPE', 'TYPE_DETECTED') ?? '');
}

export function withDefinition(finding: ScannerFinding, definition: Definition | undefined): ScannerFinding {
  // With no title, nothing tells whether the check prints a password.
  if (!definition?.title) return withDetection({ ...finding, evidence: null }, { ...finding.detection });
  const { title, category, description, solution, cveIds, cweIds, cvss } = definition;
  const defined = {
    ...finding,
    ...(finding.cvssScore === null && cvss),
    title,
    description,
    solution,
    cweIds,
    cveIds: cveIds.length === 0 ? finding.cveIds : [...new Set([...finding.cveIds, ...cveIds])].sort(),
    evidence: PRINTS_SECRETS.test(`${title} ${category}`) ? null : evidenceOf(finding.evidence, title),
    needsCredentials: finding.needsCredentials ?? (category === 'Local' ? true : null),
  };
  const confidence = finding.detection?.confidence;
  return withDetection(defined, {
    confidence,
    unrated: finding.detection?.unrated,
    method: category === 'Local' ? 'local' : finding.detection?.method,
    // Qualys calls a flaw potential when it could only compare versions.
    usualMethod: confidence === 'tentative' ? 'banner' : null,
    families: [category],
    output: finding.evidence,
  });
}

function locationOf(fields: Fields, isWeb: boolean): string {
  if (!isWeb) return portLocation(wholeNumber(fields.get('PORT')), label(fields.get('PROTOCOL')));
  const url = parseWebUrl(fields.get('URL'));
  return url ? pathLocation(url) : '';
}

function versionsIn(output: string | null): Versions {
  const table = output?.split(PACKAGE_TABLE)[1];
  if (table === undefined) return statedVersions(output);
  const rows = table
    .split('\n')
    .map((row) => row.trim().split(/\s+/))
    .filter((cells) => cells.length === 3);
  return {
    installedVersion: versionList(rows.map((cells) => cells[1] ?? '')),
    fixedVersion: versionList(rows.map((cells) => cells[2] ?? '')),
  };
}
