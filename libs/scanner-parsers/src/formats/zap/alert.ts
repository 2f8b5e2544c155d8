import type { Confidence } from '@trisage/cve-model';
import {
  asArray,
  asNumber,
  asObject,
  asObjects,
  asText,
  asTexts,
  type JsonObject,
} from '@trisage/text-streams';
import { baseFinding } from '../../common/base-finding';
import { evidenceOf } from '../../common/evidence';
import { cveIdsIn, cweIdsIn } from '../../common/identifiers';
import { parseWebUrl } from '../../common/locations';
import { severityOfWord } from '../../common/ratings';
import { label, plainText, solutionText } from '../../common/texts';
import { pathLocation } from '../../common/web-sites';
import { withDetection } from '../../detection/detect';
import { confidenceOfWord } from '../../detection/stated';
import type { ScannerFinding, Severity, Suppression } from '../../types';

const RISKS: readonly Severity[] = ['info', 'low', 'medium', 'high'];
const CONFIDENCES: readonly (Confidence | null)[] = [null, 'tentative', 'firm', 'certain', 'certain'];
const FALSE_POSITIVE: Suppression = { state: 'dismissed', statement: 'False positive in ZAP' };
const VULNERABLE_LIBRARY = '10003';
/** What these match is a product and its version. What others match may be a session, a hash or a card number. */
const MATCHES_VERSIONS = [VULNERABLE_LIBRARY, '10036', '10037'];
/** Manual alerts, scripts, and rules that raise several kinds of alert under one reference. */
const SHARED_REFERENCE = /^(?:-1|5000\d|10032|10035|10049|10055|10097|90001|90011|90028)$/;
const MAX_INSTANCES_SHOWN = 5;

function isFalsePositive(alert: JsonObject): boolean {
  const confidence = asText(alert['confidence'] ?? alert['reliability']) ?? '';
  return confidence === '0' || /false positive/i.test(`${confidence} ${asText(alert['riskdesc'])}`);
}

export function severityOf(alert: JsonObject): Severity | null {
  const word = asText(alert['riskdesc'] ?? alert['risk'])?.split(' ')[0];
  return RISKS[asNumber(alert['riskcode']) ?? -1] ?? severityOfWord(word);
}

/** Old versions and the API give one instance, in the alert itself. */
export function instancesOf(alert: JsonObject): { url: URL; fields: JsonObject }[] {
  const instances = asObjects(asObject(alert['instances'])?.['instance'] ?? alert['instances'] ?? alert);
  return instances.flatMap((fields) => {
    const url = parseWebUrl(asText(fields['uri'] ?? fields['url']));
    return url ? { url, fields } : [];
  });
}

/** The asset's key is left for the caller. Null for an alert with no id and no name. */
export function toFinding(alert: JsonObject): ScannerFinding | null {
  const name = label(alert['name']) ?? label(alert['alert']);
  const plugin = label(alert['pluginid'] ?? alert['pluginId']);
  const reference = label(alert['alertRef']) ?? plugin;
  const rule =
    reference && name && SHARED_REFERENCE.test(reference)
      ? label(`${reference}:${name}`)
      : (reference ?? name);
  if (rule === null) return null;
  const finding = {
    ...baseFinding({
      assetKey: '',
      location: '',
      rule,
      title: name ?? `ZAP alert ${rule}`,
      severity: severityOf(alert) ?? 'info',
    }),
    description: plainText(alert['desc'] ?? alert['description']),
    cveIds: cveIdsIn([...tagsOf(alert), ...(plugin === VULNERABLE_LIBRARY ? libraryCves(alert) : [])]),
    cweIds: cweIdsIn(asTexts(alert['cweid'])),
    solution: solutionText(plainText(alert['solution'])),
    evidence: describeInstances(alert, MATCHES_VERSIONS.includes(plugin ?? '')),
    ...(isFalsePositive(alert) && { suppression: FALSE_POSITIVE }),
  };
  return withDetection(finding, {
    unrated: severityOf(alert) === null,
    method: MATCHES_VERSIONS.includes(plugin ?? '') ? 'banner' : 'probed',
    confidence: CONFIDENCES[asNumber(alert['confidence']) ?? 0] ?? confidenceOfWord(alert['confidence']),
  });
}

/** Reports list tags with their links; the API maps each tag to its link. */
function tagsOf(alert: JsonObject): string[] {
  return asArray(alert['tags']).flatMap((tag) => {
    const fields = asObject(tag);
    if (!fields) return asTexts(tag);
    return 'tag' in fields ? asTexts(fields['tag']) : Object.keys(fields);
  });
}

/** The usual report has no tags, but this rule also lists its CVEs one to a line. */
function libraryCves(alert: JsonObject): string[] {
  return [alert, ...instancesOf(alert).map(({ fields }) => fields)].flatMap(
    (fields) => plainText(fields['otherinfo'] ?? fields['other'])?.match(/^CVE-\d+-\d+$/gm) ?? [],
  );
}

function describeInstances(alert: JsonObject, withMatch: boolean): string | null {
  const lines = instancesOf(alert).map(({ url, fields }) => {
    // Old versions write the parameter with its value.
    const parameter = label(fields['param'])?.split('=')[0];
    const match = withMatch ? label(fields['evidence']) : null;
    return [label(fields['method']), pathLocation(url), parameter && `[${parameter}]`, match]
      .filter(Boolean)
      .join(' ');
  });
  const distinct = [...new Set(lines)].sort();
  const hidden = distinct.splice(MAX_INSTANCES_SHOWN).length;
  // No title is given: these lines hold no values, and are all that says where an alert about tokens was raised.
  return evidenceOf([...distinct, ...(hidden > 0 ? [`and ${hidden} more`] : [])].join('\n'), '');
}
