import { evidenceOf } from '../../common/evidence';
import { type Advisory, NO_PACKAGE, packageFinding } from '../../common/package-finding';
import { asCvssScore, statedSeverity } from '../../common/ratings';
import { isSecretRule, SECRET_SOLUTION } from '../../common/source-finding';
import { label, MAX_PROSE_CHARS, solutionText } from '../../common/texts';
import { withDetection } from '../../detection/detect';
import { distroRatingOf } from '../../detection/stated';
import type { ScannerFinding, Severity } from '../../types';
import { hitOf, type Place } from './hit';
import { labelled, packageOf } from './package';
import type { ProjectPath } from './paths';
import type { SarifResult } from './result';
import type { SarifRule } from './rules';

interface Context {
  tool: string | null;
  place: Place;
  file: ProjectPath | null;
  /** The path that release 0.1.0 gave the finding. */
  formerPath: string | null;
  purl: string | null;
}

// Tools wrap the id in more: `CVE-2021-44228-log4j-core`, `[HIGH] CVE-2021-44228`.
const ADVISORY_ID = /\b(?:GHSA(?:-[a-z\d]{4}){3}|(?:CVE|GO|RUSTSEC|PYSEC|BDSA|ELSA|ALAS\w*)-\d{4}-\d+)/g;
const SECRET_TOOL =
  /leaks|trufflehog|secret|ggshield|gitguardian|nosey ?parker|kingfisher|credscan|talisman|whispers/;
const PROBING_TOOL = /\bzap|zed attack|nuclei|burp|dastardly|stackhawk|wapiti/;
const CONFIGURATION_TOOL = /checkov|tfsec|kics|terrascan|dockle|hadolint|kubescape|kube-?linter|snyk iac/;

const LEVELS = new Map<string, Severity>([
  ['error', 'high'],
  ['warning', 'medium'],
  ['note', 'low'],
  ['none', 'info'],
]);

export function toFinding(result: SarifResult, rule: SarifRule, context: Context): ScannerFinding {
  const id = result.ruleId ?? rule.id ?? 'unnamed-rule';
  const advisory: Advisory = {
    id,
    otherIds: [id, ...rule.otherIds],
    title: rule.title ?? rule.name ?? id,
    description: rule.description,
    cweIds: [...new Set([...rule.cweIds, ...result.cweIds])],
    ...ratingOf(result, rule),
    cvssVector: null,
  };
  const source = { path: context.formerPath, purl: context.purl, logicalName: context.place.logicalName };
  const affected = SECRET_TOOL.test(context.tool ?? '') ? null : packageOf(result, rule, source);
  if (!affected) {
    const method = PROBING_TOOL.test(context.tool ?? '') ? 'probed' : 'source';
    return withDetection(codeFinding(advisory, result, rule, context), { method, unrated: advisory.unrated });
  }

  const [first = id, ...others] = id.match(ADVISORY_ID) ?? [];
  const ids = id.startsWith('SNYK-') ? {} : { id: first, otherIds: [...others, ...rule.otherIds] };
  // Dependency-Check, which gives the purl of a file, describes the flaw in the message.
  const description = rule.description ?? (context.purl === null ? null : result.message);
  const distroRating = distroRatingOf(labelled(rule.help, 'Severity'), labelled(rule.help, 'Data Namespace'));
  const finding = packageFinding(
    '',
    { ...advisory, ...ids, title: rule.title, description, distroRating },
    { ...affected, path: label(context.file?.path) },
  );
  return { ...finding, solution: finding.solution ?? result.fix };
}

function codeFinding(
  advisory: Advisory,
  result: SarifResult,
  rule: SarifRule,
  context: Context,
): ScannerFinding {
  const base = packageFinding('', advisory, NO_PACKAGE);
  const kind = kindOf(base, rule, context.tool ?? '');
  const message = messageOf(result, rule);
  // A message that speaks of a secret may quote it too, so it is judged along with the rule's names.
  const names = [base.rule, rule.name, base.title, ...rule.tags, message].join(' ');
  const excerpt = kind === 'secret' ? null : evidenceOf(message, names);
  const { place, file, formerPath } = context;
  const [location = '', formerLocation] = [file?.path, formerPath].map(
    (path) => label(path) ?? place.logicalName ?? '',
  );
  const mayQuoteSecret = kind === 'secret' || (message !== null && excerpt === null);
  const finding = {
    ...base,
    kind,
    location,
    ...(formerLocation !== location && { formerLocation }),
    hit: hitOf(place, result.fingerprint, mayQuoteSecret ? null : { message: excerpt }, file?.isAbsolute),
    evidence: evidenceOf([place.line ? `Line ${place.line}` : null, excerpt].filter(Boolean).join(': '), ''),
  };
  // Some tools make up a rule's texts from its first result, secret included.
  if (kind === 'secret')
    return {
      ...finding,
      title: `Exposed secret: ${base.rule}`,
      description: null,
      solution: SECRET_SOLUTION,
    };
  if (message === null || excerpt !== null)
    return { ...finding, solution: result.fix ?? solutionText(rule.help) };
  const unlessQuoting = (text: string | null): string | null =>
    text === null || text.includes(message.slice(0, 40)) || message.startsWith(text.slice(0, 40))
      ? null
      : text;
  return {
    ...finding,
    title: unlessQuoting(base.title) ?? base.rule,
    description: unlessQuoting(base.description),
    solution: solutionText(unlessQuoting(rule.help)),
  };
}

function kindOf(finding: ScannerFinding, rule: SarifRule, tool: string): ScannerFinding['kind'] {
  if (finding.cveIds.length > 0) return 'vulnerability';
  const tags = rule.tags.map((tag) => tag.toLowerCase());
  const isSecret =
    SECRET_TOOL.test(tool) ||
    isSecretRule(`${finding.rule}/${rule.name ?? ''}`, finding.cweIds) ||
    tags.some((tag) => tag === 'secret' || tag === 'secrets');
  if (isSecret) return 'secret';
  return tags.includes('misconfiguration') || CONFIGURATION_TOOL.test(tool)
    ? 'misconfiguration'
    : 'vulnerability';
}

function messageOf({ message, messageId, messageArguments }: SarifResult, rule: SarifRule): string | null {
  const template = message ?? rule.messageStrings.get(messageId ?? '');
  let room = MAX_PROSE_CHARS;
  return (
    template?.replace(/\{(\d+)\}/g, (mark, index: string) => {
      const argument = messageArguments[Number(index)] ?? mark;
      return (room -= argument.length) < 0 ? mark : argument;
    }) ?? null
  );
}

/** The security severity before the level, and for each the result's before its rule's. */
export function ratingOf(
  result: SarifResult,
  rule: SarifRule,
): Pick<Advisory, 'severity' | 'cvssScore' | 'unrated'> {
  const stated = [result.securitySeverity, rule.securitySeverity].find((rating) => statedSeverity(rating));
  const level = (result.level ?? rule.level)?.toLowerCase() ?? '';
  const severity = statedSeverity(stated) ?? LEVELS.get(level) ?? statedSeverity(level) ?? 'medium';
  // Trivy and Grype write a score of 0 for what nobody has rated, and say so in a tag or a line of text.
  const words = [
    ...rule.tags,
    labelled(result.message, 'Severity'),
    labelled(rule.help, 'Severity'),
    result.securitySeverity,
    rule.securitySeverity,
  ];
  const unrated = severity === 'info' && words.some((word) => word?.toLowerCase() === 'unknown');
  return { severity, cvssScore: unrated ? null : asCvssScore(stated), unrated };
}
