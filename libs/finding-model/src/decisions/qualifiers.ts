/** `unknown`: the report says too little to tell. */
export type Agreement = 'same' | 'different' | 'unknown';

/** They tell where a package was found or fetched, or what it was built from, and so narrow nothing. */
const DESCRIPTIVE = ['package-id', 'upstream', 'download_url', 'vcs_url', 'file_name'];

/** What a package URL means by leaving a qualifier out. */
const DEFAULTS = new Map([
  ['maven type', 'jar'],
  ['maven repository_url', 'repo.maven.apache.org/maven2'],
  ['npm repository_url', 'registry.npmjs.org'],
  ['pypi repository_url', 'pypi.org'],
  ['gem repository_url', 'rubygems.org'],
  ['gem platform', 'ruby'],
]);

const ARCHITECTURES = new Map([
  ['x86_64', 'amd64'],
  ['aarch64', 'arm64'],
  ['ppc64el', 'ppc64le'],
  ['noarch', 'all'],
]);

/** Scanners name a distribution by its `os-release` id, or by a word of their own. */
const DISTRIBUTIONS = new Map([
  ['rhel', 'redhat'],
  ['amzn', 'amazon'],
  ['ol', 'oracle'],
  ['almalinux', 'alma'],
]);

const CODE_NAMES = new Map([
  ['buster', 'debian-10'],
  ['bullseye', 'debian-11'],
  ['bookworm', 'debian-12'],
  ['trixie', 'debian-13'],
  ['bionic', 'ubuntu-18.04'],
  ['focal', 'ubuntu-20.04'],
  ['jammy', 'ubuntu-22.04'],
  ['noble', 'ubuntu-24.04'],
]);

export function isDescriptive(qualifier: string): boolean {
  return DESCRIPTIVE.includes(qualifier);
}

export function defaultOf(type: string, qualifier: string): string | undefined {
  return qualifier === 'epoch' ? '0' : DEFAULTS.get(`${type} ${qualifier}`);
}

export function architectureOf(text: string): string {
  return ARCHITECTURES.get(text.toLowerCase()) ?? text.toLowerCase();
}

/** Without its scheme and last slash. */
export function bareUrl(text: string): string {
  return text
    .toLowerCase()
    .replace(/^[a-z]+:\/\//, '')
    .replace(/\/$/, '');
}

/** Compares what a statement gives for a qualifier with what a report does. */
export function agreement(qualifier: string, stated: string, found: string | undefined): Agreement {
  if (found === undefined) return 'unknown';
  if (qualifier === 'distro') return distributionAgreement(stated, found);
  const plain = qualifier === 'arch' ? architectureOf : qualifier === 'repository_url' ? bareUrl : String;
  return plain(stated).toLowerCase() === plain(found).toLowerCase() ? 'same' : 'different';
}

/** `debian-12` takes in `debian-12.4`, but not the reverse. */
function distributionAgreement(stated: string, found: string): Agreement {
  const [a, b] = [distributionOf(stated), distributionOf(found)];
  if (a.name && b.name && a.name !== b.name) return 'different';
  if (a.release.some((part, at) => part !== (b.release[at] ?? part))) return 'different';
  const isShown = a.release.length > 0 ? a.release.length <= b.release.length : a.name === b.name;
  return isShown ? 'same' : 'unknown';
}

/** Trivy gives Alpine's release with no name. */
function distributionOf(given: string): { name: string; release: string[] } {
  const lower = given.toLowerCase();
  const text = CODE_NAMES.get(lower.split('-').at(-1) ?? '') ?? lower;
  const start = text.search(/(?<=^|-)\d/);
  const name = start < 0 ? text : text.slice(0, Math.max(start - 1, 0));
  return { name: DISTRIBUTIONS.get(name) ?? name, release: start < 0 ? [] : text.slice(start).split('.') };
}
