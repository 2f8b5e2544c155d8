import { asTexts } from '@trisage/text-streams';
import type { AffectedPackage } from '../../common/package-finding';
import { packageOfPurl } from '../../common/purl';
import { label } from '../../common/texts';
import type { SarifResult } from './result';
import type { SarifRule } from './rules';

const OSV_SCANNER_MESSAGE = /^Package '(.[^@']*)@([^']*)' is vulnerable to /;
const ADVISORY_RULE = /\b(?:CVE|GHSA|SNYK|BDSA)-/;
const NAME_AT_VERSION = /^(\S[^@\s]*)@(\S+)$/;
const PYTHON_PATH =
  /(?:site-packages\/|(?:requirements[\w.-]*\.txt|Pipfile\.lock|(?:poetry|uv|pdm)\.lock|^Python)$)/;

/**
 * SARIF has no field for a package, so each dependency scanner has its own way to name one. The file will
 * not do as the location: it holds many packages, and its name often holds a version.
 */
export function packageOf(
  result: SarifResult,
  rule: SarifRule,
  file: { path: string | null; purl: string | null; logicalName: string | null },
): AffectedPackage | null {
  // Trivy labels lines of the message, and Grype of the help. A rule may serve several packages.
  const text =
    [result.message, rule.help].find((candidate) => labelled(candidate, 'Package') !== null) ?? null;
  // Under other rules, a name with an `@` is more likely an account or a symbol.
  const logicalName = ADVISORY_RULE.test(result.ruleId ?? '') ? file.logicalName : null;
  const [, spokenName, spokenVersion] =
    OSV_SCANNER_MESSAGE.exec(result.message ?? '') ?? NAME_AT_VERSION.exec(logicalName ?? '') ?? [];
  const purl = [file.purl, rule.purl].find((candidate) => packageOfPurl(candidate)) ?? null;
  const parsed = packageOfPurl(purl);
  const component = result.componentVersion === null ? null : result.component;
  const name = parsed?.name ?? labelled(text, 'Package') ?? label(spokenName) ?? component;
  if (name === null) return null;
  return {
    name,
    ecosystem: labelled(text, 'Type') ?? (PYTHON_PATH.test(file.path ?? '') ? 'pypi' : null),
    purl,
    path: label(file.path),
    version:
      labelled(text, '(?:Installed )?Version') ??
      label(spokenVersion) ??
      parsed?.version ??
      result.componentVersion,
    fixedVersions: asTexts(labelled(text, 'Fix(?:ed)? Version') ?? rule.fixedVersion),
  };
}

export function labelled(text: string | null, name: string): string | null {
  return label(new RegExp(`^${name}:(.*)$`, 'm').exec(text ?? '')?.[1]);
}
