import { canonicalPurl } from '../decisions/purl';
import { isInformational } from '../findings/assessment';
import type { Finding } from '../findings/finding';
import { type ParsedCheck, parseCheck } from './parse-check';
import type { FixRequirement } from './fix-requirement';
import { chainedUpdateOf, INTERNET_EXPLORER, isWindowsBulletin, WINDOWS } from './microsoft-updates';
import { isSystemPackage, versionSchemeOf } from './package-type';
import { namesSystem, productInTitle, productKeyOf, productOfCpe } from './product-names';
import { usesSchannel } from './service-settings';
import { isAboutAccounts } from './solution-text';
import { upgradesAmong } from './upgrades';

export type Remediable = Pick<Finding, 'assetId' | 'band' | 'details' | 'fixBasis'> & {
  history: Pick<Finding['history'], 'location'>;
};

/** What closes a finding. Findings with one key are closed together, by a fix that meets all their needs. */
export interface Remedy {
  kind:
    | 'package'
    | 'system_packages'
    | 'distribution'
    | 'chain'
    | 'bulletins'
    | 'registry'
    | 'product'
    | 'setting'
    | 'investigate'
    | 'replace'
    | 'credentials'
    | 'mitigate'
    | 'own';
  key: string;
  /** The package, product, chain or distribution; for a setting, what to do. */
  subject: string;
  need?: FixRequirement;
  /** Tells an asset's installations of one product apart. */
  place?: string;
}

/** Credentialed checks of a Windows host are reported on the port that the scanner signed in by. */
const SIGN_IN_PORTS = [139, 445];

/** Agents report Windows itself as a package. */
const WINDOWS_PACKAGE = /^(?:microsoft )?windows[ _](?:\d|server)/i;
const OMITS_FIXES = [
  'cyclonedx',
  'dependency-track',
  'dependency-check',
  'defender',
  'wazuh',
  'github',
  'generic',
];
const NPM_ADVICE = /^Upgrade (\S+) to (\d\S*)\.$/;

export function portOf(location: string): number | null {
  const port = /^(\d+)\/[a-z]+$/.exec(location)?.[1];
  return port ? Number(port) : null;
}

export function chainKey(chain: string): string {
  return `updates ${chain.toLowerCase()}`;
}

/** Null when no fix is known, unless the finding is serious enough to be listed without one. */
export function remedyOf(finding: Remediable): Remedy | null {
  const { details } = finding;
  if (details.packageName) return packageRemedy(finding, details.packageName);
  const check = parseCheck(details);
  const category = details.detection?.category;
  if (check.advisory) {
    const { system } = check.advisory;
    return { kind: 'distribution', key: `distribution ${system.toLowerCase()}`, subject: system };
  }
  // An upgrade does not undo what an intruder did.
  if (category === 'compromise') return own('investigate', finding);
  if (category === 'end_of_life') return unsupportedRemedy(finding, check);
  if (isInformational(details) && details.solution === null) return null;
  return (
    microsoftRemedy(finding, check) ??
    settingRemedy(finding, check) ??
    productRemedy(finding, check) ??
    credentialsRemedy(finding, check) ??
    statedRemedy(finding, check)
  );
}

/** Advice to turn the service off is kept, since it closes the service's other findings too. */
function credentialsRemedy(finding: Remediable, { offersUpdate }: ParsedCheck): Remedy | null {
  const { detection, solution } = finding.details;
  const isAdvised = solution === null || isAboutAccounts(solution);
  return detection?.category === 'credentials' && isAdvised && !offersUpdate
    ? own('credentials', finding)
    : null;
}

function own(kind: Remedy['kind'], { details, history }: Remediable): Remedy {
  const { scanners, rule, packageName, title } = details;
  // Two mappings may number their rules alike.
  const name = scanners[0] === 'csv' ? `${rule} ${title}` : rule;
  return {
    kind,
    key: `rule ${scanners[0]} ${name}${packageName ? ` ${history.location}` : ''}`,
    subject: title,
  };
}

function packageRemedy(finding: Remediable, name: string): Remedy | null {
  const { assetId, band, details, fixBasis, history } = finding;
  const { fixedVersion, laterFixes, fixFacts } = details;
  if (fixFacts?.kbs && WINDOWS_PACKAGE.test(name))
    return {
      kind: 'chain',
      key: chainKey(WINDOWS),
      subject: WINDOWS,
      need: { type: 'update', ...chainedUpdateOf(details) },
    };
  const versions = fixedVersion ? [fixedVersion, ...laterFixes] : fixBasis?.catalogVersions;
  const need: FixRequirement | undefined = versions
    ? { type: 'version', scheme: versionSchemeOf(details), versions }
    : mayHaveUnlistedFix(finding)
      ? { type: 'latest' }
      : undefined;
  // A release that has reached its end gets no more fixes, so leaving it is the only one.
  if (isSystemPackage(details) && (need || fixFacts?.endedRelease))
    return { kind: 'system_packages', key: `system packages ${assetId}`, subject: name };
  if (need) {
    const purl = canonicalPurl(details.purls[0] ?? '');
    return {
      kind: 'package',
      key: `package ${purl ? `${purl.type}/${purl.name}` : history.location}`,
      subject: name,
      need,
    };
  }
  if (details.detection?.category === 'compromise') return own('investigate', finding);
  // npm's advice may be to upgrade the package that brings this one in.
  const [, parent, version] =
    (details.scanners.includes('npm-audit') && NPM_ADVICE.exec(details.solution ?? '')) || [];
  if (parent && version)
    return {
      kind: 'package',
      key: `package npm/${parent.toLowerCase()}`,
      subject: parent,
      need: { type: 'version', scheme: versionSchemeOf(details), versions: [version] },
    };
  // These name one update, which closes all the flaws that have the same advice.
  if (
    details.solution &&
    (fixFacts?.kbs || details.scanners.some((one) => one === 'npm-audit' || one === 'defender'))
  )
    return { ...own('own', finding), key: `text ${parseCheck(details).solutionDigest}` };
  if (details.solution) return own('own', finding);
  return band === 'ACT' ? { kind: 'mitigate', key: `mitigate ${history.location}`, subject: name } : null;
}

/** Some reports need not name fixes, so an urgent flaw without one may still have a fix. */
function mayHaveUnlistedFix({ band, details }: Remediable): boolean {
  // Snyk's API and Defender say that there is a fix without naming it.
  if (details.detection?.fixState === 'fixed' && details.solution === null) return true;
  const isSilent =
    details.scanners.every((scanner) => OMITS_FIXES.includes(scanner)) && details.solution === null;
  return (
    isSilent &&
    !hasNoFix(details) &&
    (band === 'ACT' || band === 'ATTEND') &&
    details.detection?.category !== 'compromise'
  );
}

function product(name: string, need: FixRequirement, { history }: Remediable): Remedy {
  const port = portOf(history.location);
  const place = port === null || SIGN_IN_PORTS.includes(port) ? undefined : String(port);
  return { kind: 'product', key: `product ${productKeyOf(name)}`, subject: name, need, place };
}

function unsupportedRemedy(finding: Remediable, check: ParsedCheck): Remedy {
  const name = check.product ?? productOfCpe(finding.details.fixFacts?.cpe ?? '');
  return name && !namesSystem(name) ? product(name, { type: 'supported' }, finding) : own('replace', finding);
}

function microsoftRemedy(finding: Remediable, { chain: titled }: ParsedCheck): Remedy | null {
  const { details } = finding;
  const facts = details.fixFacts;
  if (facts?.needsRegistryValue) return own('registry', finding);
  const chain = facts?.isRollup && (titled === null || titled === INTERNET_EXPLORER) ? WINDOWS : titled;
  if (chain === null && isWindowsBulletin(details))
    return { kind: 'bulletins', key: 'windows bulletins', subject: WINDOWS };
  if (chain === null) return null;
  return {
    kind: 'chain',
    key: chainKey(chain),
    subject: chain,
    need: { type: 'update', ...chainedUpdateOf(details) },
  };
}

function productRemedy(finding: Remediable, check: ParsedCheck): Remedy | null {
  const { details, fixBasis } = finding;
  const { fixedVersion, fixFacts, solution, title } = details;
  const told =
    fixedVersion !== null && /^\d[\w.+-]*$/.test(fixedVersion) ? [fixedVersion] : fixBasis?.catalogVersions;
  // A check that is named for its CVE only looked the product's version up.
  const isVersionLookup = title.startsWith('CVE-') && solution === null;
  const isPatchable =
    solution === null && (told !== undefined || isVersionLookup || isSeriousProductFlaw(finding));
  const titled = isPatchable || (told && check.offersUpdate) ? productInTitle(title)?.name : null;
  const detected = isPatchable || check.offersUpdate ? productOfCpe(fixFacts?.cpe ?? '') : null;
  const name = check.upgrade?.product ?? titled ?? detected;
  if (!name || productKeyOf(name) === null) return null;
  const stated = check.upgrade?.versions ?? [];
  // With the installed version unknown, the check's output knows the branch better than the solution does.
  const isBranchUnknown = stated.length > 1 && details.installedVersion === null;
  const candidates = stated.length === 0 || isBranchUnknown ? (told ?? stated) : stated;
  const scheme = productKeyOf(name) === 'openssl' ? 'openssl' : 'generic';
  const above = upgradesAmong(candidates, details, scheme);
  const versions = above.length > 0 ? above : upgradesAmong(told ?? [], details, scheme);
  return product(
    name,
    versions.length > 0 ? { type: 'version', scheme, versions } : { type: 'latest' },
    finding,
  );
}

/** A flaw in a product's code that must be in the plan, and that nobody has said will stay unfixed. */
function isSeriousProductFlaw(finding: Remediable): boolean {
  const { cveIds, detection, fixFacts } = finding.details;
  const isOfProduct = cveIds.length > 0 || fixFacts?.cpe !== undefined;
  return (
    isOfProduct && detection?.category !== 'credentials' && !hasNoFix(finding.details) && isSerious(finding)
  );
}

export function hasNoFix({ detection, fixFacts }: Finding['details']): boolean {
  if (fixFacts?.hasNoKnownFix) return true;
  return detection?.fixState != null && detection.fixState !== 'fixed';
}

function isSerious({ band, details }: Remediable): boolean {
  const { detection, severity } = details;
  // A rating alone is no reason to ask for what the scanner says cannot be done.
  const isRatedHigh = (severity === 'critical' || severity === 'high') && !hasNoFix(details);
  const isWayIn = ['code_execution', 'injection', 'secret'].includes(detection?.category ?? '');
  return isWayIn || band === 'ACT' || band === 'ATTEND' || isRatedHigh;
}

function settingRemedy({ details, fixBasis, history }: Remediable, { setting }: ParsedCheck): Remedy | null {
  const port = portOf(history.location);
  // An audit's or a template's check of a file is about that file.
  const isOfService = port !== null || history.location === '' || history.location.startsWith('/');
  if (!setting || !isOfService || isInformational(details)) return null;
  if (setting.id === 'tls' && (port === 445 || (fixBasis?.platform === 'windows' && usesSchannel(port))))
    return { kind: 'setting', key: 'setting schannel', subject: `${setting.action} in Windows (Schannel)` };
  if (!setting.perPort || port === null)
    return { kind: 'setting', key: `setting ${setting.id}`, subject: setting.action };
  return {
    kind: 'setting',
    key: `setting ${setting.id} ${port}`,
    subject: `${setting.action} on port ${port}`,
  };
}

function statedRemedy(finding: Remediable, { reach, solutionDigest }: ParsedCheck): Remedy | null {
  const { details, history } = finding;
  const remedy = own('own', finding);
  if (details.solution === null) {
    if (details.fixedVersion) return { ...remedy, key: `${remedy.key} ${details.fixedVersion}` };
    return isSerious(finding) ? remedy : null;
  }
  if (reach === 'rule') return remedy;
  return { ...remedy, key: `text ${solutionDigest}${reach === 'location' ? ` ${history.location}` : ''}` };
}
