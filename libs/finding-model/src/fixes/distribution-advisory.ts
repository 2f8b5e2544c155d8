const DISTRIBUTIONS: readonly (readonly [name: string, spellings: string])[] = [
  ['AlmaLinux', 'Alma ?Linux'],
  ['Alpine', 'Alpine'],
  ['Amazon Linux', 'Amazon Linux'],
  ['Azure Linux', 'Azure Linux|CBL.Mariner'],
  ['CentOS', 'CentOS'],
  ['Debian', 'Debian'],
  ['EulerOS', '(?:Huawei )?EulerOS'],
  ['Fedora', 'Fedora'],
  ['FreeBSD', 'FreeBSD'],
  ['Gentoo', 'Gentoo|GLSA'],
  ['Mageia', 'Mageia|Mandriva'],
  ['Oracle Linux', 'Oracle (?:Enterprise )?Linux'],
  ['Photon OS', '(?:VMware )?Photon ?OS'],
  ['Red Hat', 'RHEL|Red ?Hat'],
  ['Rocky Linux', 'Rocky ?Linux'],
  ['Scientific Linux', 'Scientific Linux'],
  ['Slackware', 'Slackware'],
  ['SUSE', '(?:open)?SUSE|SLE[SD]'],
  ['Ubuntu', 'Ubuntu'],
];
const DISTRIBUTION = new RegExp(
  `^(?:${DISTRIBUTIONS.map(([, spellings]) => `(${spellings})`).join('|')})\\b`,
  'i',
);
const ADVISORY =
  /\b(?!CVE-)[A-Z]{2,8}\d{0,4}-(?:SU-)?\d{3,}|\b(?:Security (?:Update|Advisory|Notification)|Update for)\b/;
const PACKAGE_UPDATE =
  /^(?:Update the affected\b.{0,400}\b(?:packages?|RPMs?)\b|(?:Upgrade|Update) the .{1,200} packages?\b|Run '(?:yum|dnf) update|Please install the updated package)/i;
const PACKAGE =
  / : (.{1,80}?)(?: vulnerabilit| regression| - | \(|$)| for (.{1,80}?)(?: [Vv]ulnerabilit| \(|$)/;
/** Any other scanner's advisory for a distribution: `NewStart CGSL 5 : curl (NS-SA-2021-0001)`. */
const OTHER_SYSTEM = /^([A-Za-z]+)[^:]{0,80} : /;

export interface DistributionAdvisory {
  system: string;
  packageName: string | null;
}

/** A host's package manager installs all of these in one run. */
export function distributionAdvisoryOf(title: string, solution: string): DistributionAdvisory | null {
  const updatesPackages = PACKAGE_UPDATE.test(solution);
  const at = DISTRIBUTION.exec(title)?.slice(1).findIndex(Boolean) ?? -1;
  const known = updatesPackages || ADVISORY.test(title) ? DISTRIBUTIONS[at]?.[0] : undefined;
  const system = known ?? (updatesPackages ? OTHER_SYSTEM.exec(title)?.[1] : undefined);
  return system ? { system, packageName: PACKAGE.exec(title)?.slice(1).find(Boolean) ?? null } : null;
}
