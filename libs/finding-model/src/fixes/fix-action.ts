import { distinct } from '@trisage/collections';
import type { Finding } from '../findings/finding';
import { parseCheck } from './parse-check';
import { monthName, newestOf, OFFICE, WINDOWS } from './microsoft-updates';
import { namesSystem, productInTitle } from './product-names';
import { hasNoFix, portOf, type Remedy } from './remedy';
import { clipped, instructionIn, isInstruction, LONGEST_ACTION } from './short-action';
import { isAboutAccounts } from './solution-text';

const HOW_CHECKED = / (?:\(\w{1,20} check\)|- (?:Active|Version) Check)$/i;
const MISSING_HEADER = /^(?:Missing ([\w -]{1,40}) Header|([\w ()-]{1,40}) Header (?:Not Set|Missing))$/i;
const SECRET = 'Exposed secret: ';

export interface FixMember {
  finding: Finding;
  remedy: Remedy;
}

/** The findings of one fix. The action's wording comes from `lead`. */
export interface FixGroup {
  lead: FixMember;
  all: readonly FixMember[];
}

/** The worst finding; of a chain of updates, the newest, since that is the one to install. */
export function leadOf(worst: FixMember, all: readonly FixMember[]): FixMember {
  if (worst.remedy.kind !== 'chain') return worst;
  const chain = all.some(({ remedy }) => remedy.subject === WINDOWS) ? WINDOWS : worst.remedy.subject;
  const links = all.flatMap((member) => {
    const { need, subject } = member.remedy;
    return need?.type === 'update' && subject === chain ? [{ ...need, member }] : [];
  });
  return newestOf(links)?.member ?? worst;
}

/** One short imperative line that names its object. */
export function actionOf(members: FixGroup, version: string | null): string {
  return clipped(wordingOf(members, version), LONGEST_ACTION + 30);
}

function wordingOf(members: FixGroup, version: string | null): string {
  const { finding, remedy } = members.lead;
  const { subject } = remedy;
  const flaw = flawOf(members);
  switch (remedy.kind) {
    case 'package':
    case 'product':
      return upgradeAction(members, version);
    case 'system_packages':
      return systemAction(members, version);
    case 'distribution':
      return distributionAction(members);
    case 'chain':
      return chainAction(remedy);
    case 'bulletins':
      return members.all.every((one) => one.finding.details.rule === finding.details.rule)
        ? ownAction(members, flaw)
        : 'Install the missing Windows security updates';
    case 'setting':
      return subject;
    case 'registry':
      return finding.details.fixFacts?.lacksUpdate
        ? `Install the update and set its registry values: ${flaw}`
        : `Set the registry values for ${/^(?:KB\d+|MS\d\d-\d+)/.exec(flaw)?.[0] ?? flaw}`;
    case 'investigate':
      return `Investigate a possible compromise${onPorts(members)}: ${flaw}`;
    case 'replace':
      return replaceAction(members, flaw);
    case 'credentials':
      return credentialsAction(members, flaw);
    case 'mitigate':
      return `Remove or isolate ${subject}, for which no fixed version is known`;
    case 'own':
      return ownAction(members, flaw);
  }
}

/** Without what tells one occurrence from another, such as a parameter. */
function flawOf({ lead, all }: FixGroup): string {
  const { title } = lead.finding.details;
  const stem = title.split(' (')[0] ?? title;
  return all.every(({ finding }) => finding.details.title === title) ? title.replace(HOW_CHECKED, '') : stem;
}

function onPorts({ all }: FixGroup): string {
  // A check that read the host is reported on the port that the scanner signed in by.
  const probed = all.filter(({ finding }) => finding.details.detection?.method !== 'local');
  const ports = distinct(probed.flatMap(({ finding }) => portOf(finding.history.location) ?? [])).sort(
    (a, b) => a - b,
  );
  if (ports.length === 0 || ports.length > 3) return '';
  return ` on ${ports.length === 1 ? 'port' : 'ports'} ${ports.join(', ')}`;
}

function upgradeAction({ lead, all }: FixGroup, version: string | null): string {
  const needs = new Set(all.map(({ remedy }) => remedy.need?.type));
  const { subject } = lead.remedy;
  // Go's standard library is compiled into each program.
  if (version && subject === 'stdlib' && lead.remedy.kind === 'package') return `Rebuild with Go ${version}`;
  if (version && needs.size === 1) return `Upgrade ${subject} to ${version}`;
  const goal = needs.has('supported') ? 'a supported version' : 'its latest release';
  return `Upgrade ${subject} to ${goal}${version ? ` (at least ${version})` : ''}`;
}

function systemAction({ lead, all }: FixGroup, version: string | null): string {
  const { assetName, fixBasis } = lead.finding;
  const isImage = fixBasis?.platform === 'image';
  const ended = all.find(({ finding }) => finding.details.fixFacts?.endedRelease)?.finding.details.fixFacts;
  if (ended)
    return `Move ${assetName} from ${ended.endedRelease} to a supported ${isImage ? 'base image' : 'release'}`;
  if (version)
    return `Upgrade ${lead.remedy.subject} to ${version}${isImage ? ` and rebuild ${assetName}` : ''}`;
  return isImage
    ? `Rebuild ${assetName} with updated system packages`
    : `Update the system packages of ${assetName}`;
}

function distributionAction({ lead, all }: FixGroup): string {
  const [name, ...others] = distinct(
    all.map(({ finding }) => parseCheck(finding.details).advisory?.packageName),
  );
  const system = lead.remedy.subject;
  return name && others.length === 0
    ? `Update the ${name} packages (${system})`
    : `Install the pending ${system} security updates`;
}

function chainAction({ subject, need }: Remedy): string {
  const { month = '', kbs = [] } = need?.type === 'update' ? need : {};
  if (subject !== WINDOWS) {
    // Office has a KB for each of its programs.
    const kb = subject !== OFFICE && kbs[0] ? ` (KB${kbs[0]})` : '';
    return `Install the Microsoft ${subject} updates${month && ` up to ${monthName(month)}`}${kb}`;
  }
  const update = `the ${month ? '' : 'latest '}${subject} cumulative update${month && ` of ${monthName(month)}`}`;
  return kbs[0] ? `Install KB${kbs[0]}, ${update.replace('latest ', '')}` : `Install ${update}`;
}

function replaceAction(members: FixGroup, flaw: string): string {
  const titled = flaw.replace(/^EOL\/Obsolete[\w ]*: /, '');
  if (/\b(?:operating system|(?<!Mac )OS)\b/i.test(titled))
    return 'Replace the unsupported operating system with a supported release';
  const name = titled
    .replace(/\b(?:Unsupported|Version|Installation|Detect(?:ion|ed)|SEoL|End.of.Life|EOL)\b/gi, '')
    .replace(/\(\)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return `Replace the unsupported ${name || 'software'}${namesSystem(name) ? '' : onPorts(members)}`;
}

function credentialsAction(members: FixGroup, flaw: string): string {
  const { solution } = members.lead.finding.details;
  if (!isAboutAccounts(solution ?? flaw))
    return /unauth|without auth/i.test(flaw)
      ? `Require authentication${onPorts(members)}: ${flaw}`
      : ownAction(members, flaw);
  const name = productInTitle(flaw)?.name;
  return name
    ? `Set strong credentials for ${name}${onPorts(members)}`
    : `Set strong credentials${onPorts(members)}: ${flaw}`;
}

function ownAction(members: FixGroup, flaw: string): string {
  const { details } = members.lead.finding;
  const instruction = details.solution && instructionIn(details.solution, flaw);
  if (instruction) return instruction;
  if (!details.solution && details.fixedVersion)
    return `Upgrade to ${clipped(details.fixedVersion, 40)}: ${flaw}`;
  if (!details.solution && hasNoFix(details))
    return `Remove or isolate ${productInTitle(flaw)?.name ?? 'the service'}${onPorts(members)}, for which no fix is known`;
  const bulletin = /\bMS\d\d-\d{3}\b/.exec(flaw)?.[0];
  const kbs = details.fixFacts?.kbs ?? [];
  const patch = kbs.length === 1 ? `KB${kbs[0]}` : bulletin;
  if (patch) return `Install ${patch}: ${flaw.replace(`${patch}: `, '').replace(` (${patch})`, '')}`;
  if (isInstruction(flaw)) return flaw;
  const header = MISSING_HEADER.exec(flaw)?.slice(1).find(Boolean);
  if (header) return `Set the ${header} header`;
  const [path, ...others] = distinct(members.all.map(({ finding }) => finding.history.location));
  const where = others.length === 0 && /^\/./.test(path ?? '') ? ` at ${path}` : '';
  const isMisconfiguration =
    details.detection?.method === 'source' &&
    (details.scanners.includes('trivy') || (details.scanners.includes('aws') && path === '')) &&
    details.detection.category !== 'secret';
  if (isMisconfiguration) return `Correct the configuration${where}: ${flaw}`;
  if (flaw.startsWith(SECRET)) return `Revoke and remove the secret: ${flaw.slice(SECRET.length)}`;
  // A code scanner's title is often a whole sentence.
  if (details.scanners.includes('sarif') && flaw.endsWith('.'))
    return `Change the code: ${flaw.slice(0, -1)}`;
  const { packageName } = details;
  const within = packageName && !flaw.includes(packageName) ? ` in ${packageName}` : '';
  return `${parseCheck(details).offersUpdate ? 'Patch' : 'Fix'} ${flaw}${within || where}`;
}
