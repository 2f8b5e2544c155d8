import { isIP } from 'node:net';
import { asObject } from '@trisage/text-streams';
import { baseFinding } from '../../common/base-finding';
import { evidenceOf } from '../../common/evidence';
import { cveIdsIn, cweIdsIn } from '../../common/identifiers';
import { asCvssScore } from '../../common/ratings';
import { label, prose, solutionText } from '../../common/texts';
import { withDetection } from '../../detection/detect';
import type { ScannerFinding } from '../../types';
import { listed, type NucleiResult } from './result';
import type { Target } from './target';

const CVE_TEMPLATE = /^CVE-\d{4}-\d{4,}\b/i;
const SECRET_TAGS = ['token', 'tokens', 'keys', 'secret', 'secrets', 'token-spray'];
const LOGIN_TAGS = ['default-login', 'creds-stuffing', 'credentials', 'password'];
const MISCONFIGURATION_TAGS = ['misconfig', 'misconfiguration', 'default-login'];
const VERSION_TAGS = ['passive', 'version', 'wordfence'];
const VERSION = /^v?\d{1,4}(?:\.\d{1,5}){1,3}[a-z]?\d?$/;
const BANNER = /^[A-Za-z][\w.-]{1,30}[/_ ]v?\d{1,4}(?:\.\d{1,5}){1,3}(?:[a-z]\d?)?(?= |$)/;

export function toFinding(result: NucleiResult, target: Target): ScannerFinding {
  const { record, info, templateId, matcher } = result;
  const classification = asObject(info['classification']) ?? {};
  const name = label(info['name']) ?? templateId;
  const parameter = record['fuzzing_position'] === 'path' ? null : label(record['fuzzing_parameter']);
  const variant = [matcher, parameter].filter((part) => part !== null);
  const cveIds = cveIdsIn([...listed(classification['cve-id']), ...(CVE_TEMPLATE.exec(templateId) ?? [])]);
  const shown = harmlessExtracts(result);
  const evidence = evidenceOf(shown.join(', '), name);
  const finding = {
    ...baseFinding({
      assetKey: target.key,
      location: target.location,
      rule: label([templateId, ...variant].join(':')) ?? templateId,
      title: label(variant.length > 0 ? `${name} (${variant.join(', ')})` : name) ?? name,
      severity: result.severity ?? 'info',
    }),
    kind: cveIds.length > 0 ? 'vulnerability' : kindOf(result),
    description: prose(info['description']),
    cveIds,
    cweIds: cweIdsIn(listed(classification['cwe-id'])),
    cvssScore: asCvssScore(classification['cvss-score']),
    cvssVector: label(classification['cvss-metrics']),
    installedVersion: evidence !== null && VERSION.test(evidence) ? evidence : null,
    solution: solutionText(info['remediation']),
    evidence,
  };
  const method = result.protocol === 'file' ? 'source' : hasTag(result, VERSION_TAGS) ? 'banner' : 'probed';
  return withDetection(finding, {
    unrated: result.severity === null,
    method,
    families: result.tags,
    output: result.extracted.join('\n'),
  });
}

function kindOf(result: NucleiResult): ScannerFinding['kind'] {
  if (hasTag(result, SECRET_TAGS)) return 'secret';
  return hasTag(result, MISCONFIGURATION_TAGS) ? 'misconfiguration' : 'vulnerability';
}

/** An extractor can return anything, with no label. Only versions and the public facts of TLS are kept. */
function harmlessExtracts(result: NucleiResult): string[] {
  if (hasTag(result, SECRET_TAGS) || hasTag(result, LOGIN_TAGS)) return [];
  if (result.protocol === 'ssl') return result.extracted;
  return result.extracted.flatMap((text) =>
    VERSION.test(text) && !isIP(text) ? text : (BANNER.exec(text)?.[0] ?? []),
  );
}

function hasTag({ tags }: NucleiResult, wanted: readonly string[]): boolean {
  return tags.some((tag) => wanted.includes(tag));
}
