import { asInstant, asObjects, asText, asTexts, at, type JsonObject } from '@trisage/text-streams';
import { type Advisory, packageFinding } from '../../common/package-finding';
import type { ItemStatus } from '../../common/report-builder';
import { sourceFinding } from '../../common/source-finding';
import { statedAdvisory, type StatedPackage, statedPackage } from '../../common/stated-advisory';
import { label } from '../../common/texts';
import type { ScannerFinding } from '../../types';

const NO_FLAW = /inaccurate|false positive|not[ _](?:actually )?used/i;
/** For rules that are not about security, and so have no security severity. */
const LEVELS = new Map([
  ['error', 'high'],
  ['warning', 'medium'],
  ['note', 'low'],
]);

/** From the REST API's names or GraphQL's. */
export function statusOf(alert: JsonObject): ItemStatus {
  const state = asText(alert['state'])?.toLowerCase();
  if (state === 'fixed' || state === 'closed' || alert['fixedAt']) return 'fixed';
  if (!state?.endsWith('dismissed') && !alert['dismissedAt']) return null;
  const why = label(alert['dismissed_reason'] ?? alert['dismissReason']);
  return {
    called:
      state === 'auto_dismissed'
        ? 'dismissed by a rule in GitHub'
        : `dismissed in GitHub${why ? ` (${why})` : ''}`,
    reason: alert['dismissed_comment'] ?? alert['dismissComment'],
    state: NO_FLAW.test(why ?? '') ? 'dismissed' : 'accepted',
  };
}

export function dependabotFinding(assetKey: string, alert: JsonObject): ScannerFinding | null {
  const { security_advisory: stated, security_vulnerability: flaw, dependency } = alert;
  const ids = asTexts([at(stated, 'ghsa_id'), at(stated, 'cve_id'), ...identifiersOf(stated)]);
  const id = label(ids[0]);
  if (id === null) return null;
  const ratings = [
    at(stated, 'cvss_severities', 'cvss_v3'),
    at(stated, 'cvss'),
    at(stated, 'cvss_severities', 'cvss_v4'),
  ];
  const advisory = statedAdvisory({
    id,
    otherIds: ids,
    title: at(stated, 'summary'),
    description: at(stated, 'description'),
    cwes: asObjects(at(stated, 'cwes')).map((cwe) => cwe['cwe_id']),
    rating: at(flaw, 'severity') ?? at(stated, 'severity'),
    cvss: ratings.map((cvss) => ({ score: at(cvss, 'score'), vector: at(cvss, 'vector_string') })),
  });
  const named = at(dependency, 'package') ?? at(flaw, 'package');
  return alertFinding(assetKey, advisory, alert['created_at'], {
    named,
    path: at(dependency, 'manifest_path'),
    patch: at(flaw, 'first_patched_version'),
    range: at(flaw, 'vulnerable_version_range'),
  });
}

/** An answer holds only the fields that were asked for. */
export function graphqlFinding(assetKey: string, node: JsonObject): ScannerFinding | null {
  const flaw = node['securityVulnerability'];
  const stated = at(flaw, 'advisory') ?? node['securityAdvisory'];
  const ids = asTexts([at(stated, 'ghsaId'), ...identifiersOf(stated)]);
  const id = label(
    ids.find((one) => one.startsWith('GHSA-')) ?? ids[0] ?? at(stated, 'summary') ?? node['id'],
  );
  if (id === null) return null;
  const ratings = [
    at(stated, 'cvssSeverities', 'cvssV3'),
    at(stated, 'cvss'),
    at(stated, 'cvssSeverities', 'cvssV4'),
  ];
  const advisory = statedAdvisory({
    id,
    otherIds: ids,
    title: at(stated, 'summary'),
    description: at(stated, 'description'),
    cwes: asObjects(at(stated, 'cwes', 'nodes')).map((cwe) => cwe['cweId']),
    rating: at(flaw, 'severity') ?? at(stated, 'severity'),
    cvss: ratings.map((cvss) => ({ score: at(cvss, 'score'), vector: at(cvss, 'vectorString') })),
  });
  return alertFinding(assetKey, advisory, node['createdAt'], {
    named: at(flaw, 'package'),
    path: node['vulnerableManifestPath'],
    version: /^= ?(\S+)$/.exec(label(node['vulnerableRequirements']) ?? '')?.[1],
    patch: at(flaw, 'firstPatchedVersion'),
    range: at(flaw, 'vulnerableVersionRange'),
  });
}

export function codeScanningFinding(assetKey: string, alert: JsonObject): ScannerFinding | null {
  const { rule, most_recent_instance: instance } = alert;
  const id = label(at(rule, 'id') ?? at(rule, 'name'));
  if (id === null) return null;
  const advisory = statedAdvisory({
    id,
    title: at(rule, 'description'),
    description: at(rule, 'full_description'),
    cwes: asTexts(at(rule, 'tags')).map((tag) => tag.replace(/^external\/cwe\/cwe-0*/, '')),
    rating: at(rule, 'security_severity_level') ?? LEVELS.get(asText(at(rule, 'severity')) ?? ''),
  });
  const finding = sourceFinding(assetKey, advisory, {
    file: at(instance, 'location', 'path'),
    line: at(instance, 'location', 'start_line'),
    column: at(instance, 'location', 'start_column'),
    message: at(instance, 'message', 'text'),
    // GitHub has already followed the hit from commit to commit.
    fingerprint: alert['number'],
    solution: at(rule, 'help'),
  });
  return { ...finding, firstSeenAt: asInstant(alert['created_at']) };
}

function identifiersOf(advisory: unknown): unknown[] {
  return asObjects(at(advisory, 'identifiers')).map((identifier) => identifier['value']);
}

function alertFinding(
  assetKey: string,
  advisory: Advisory,
  createdAt: unknown,
  { named, patch, range, ...place }: StatedPackage & Record<'named' | 'patch' | 'range', unknown>,
): ScannerFinding {
  const finding = packageFinding(
    assetKey,
    { ...advisory, fixState: patch === null ? 'not_fixed' : undefined },
    statedPackage({
      ...place,
      name: at(named, 'name'),
      ecosystem: at(named, 'ecosystem'),
      fixed: at(patch, 'identifier'),
    }),
  );
  const versions = label(range);
  return {
    ...finding,
    evidence: versions && `Affected versions: ${versions}`,
    firstSeenAt: asInstant(createdAt),
  };
}
