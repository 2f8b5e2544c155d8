import { distinct } from '@trisage/collections';

/** The ecosystems whose packages can be matched, by OSV's names, with their types in package URLs. */
const LANGUAGES = {
  npm: 'npm',
  PyPI: 'pypi',
  Maven: 'maven',
  Go: 'golang',
  NuGet: 'nuget',
  RubyGems: 'gem',
  'crates.io': 'cargo',
  Packagist: 'composer',
  Hex: 'hex',
  Pub: 'pub',
  SwiftURL: 'swift',
  CRAN: 'cran',
  Hackage: 'hackage',
  Bitnami: 'bitnami',
  'GitHub Actions': 'github',
};

export interface Distribution {
  name: string;
  type: 'deb' | 'rpm' | 'apk';
  /** What package URLs and SBOMs call it. */
  knownAs: RegExp;
  /** Picks the release from OSV's name for one. A rolling distribution has none. */
  releaseInOsv?: RegExp;
  /** Picks the release from a version such as `9.4`. */
  releaseInVersion?: RegExp;
  codenames?: Record<string, string>;
  /** Its advisories name the installed packages, and not what they were built from. */
  namesBinaries?: true;
  /** Its advisories name the installed packages beside what they were built from. */
  namesBoth?: true;
}

const [MAJOR, MINOR] = [/^\d+/, /^\d+\.\d+/];

export const DISTRIBUTIONS: readonly Distribution[] = [
  {
    name: 'Debian',
    type: 'deb',
    knownAs: /^debian/,
    releaseInOsv: /^Debian:(\d+)/,
    releaseInVersion: MAJOR,
    codenames: {
      jessie: '8',
      stretch: '9',
      buster: '10',
      bullseye: '11',
      bookworm: '12',
      trixie: '13',
      forky: '14',
    },
  },
  {
    name: 'Ubuntu',
    type: 'deb',
    knownAs: /^ubuntu/,
    // An older release's fixes are published only for subscribers.
    releaseInOsv: /^Ubuntu:(?:Pro:)?(\d+\.\d+)(?::LTS)?$/,
    releaseInVersion: MINOR,
    codenames: {
      trusty: '14.04',
      xenial: '16.04',
      bionic: '18.04',
      focal: '20.04',
      jammy: '22.04',
      noble: '24.04',
      resolute: '26.04',
    },
  },
  {
    name: 'Alpine',
    type: 'apk',
    knownAs: /^alpine/,
    releaseInOsv: /^Alpine:v(\d+\.\d+)/,
    releaseInVersion: MINOR,
  },
  { name: 'Wolfi', type: 'apk', knownAs: /^wolfi/, namesBoth: true },
  { name: 'Chainguard', type: 'apk', knownAs: /^chainguard/, namesBoth: true },
  {
    name: 'Red Hat',
    type: 'rpm',
    knownAs: /^(?:rhel|red ?hat)/,
    releaseInOsv: /^Red Hat:enterprise_linux:(\d+)(?:\.\d+$|::(?:baseos|appstream|crb|server)$)/,
    releaseInVersion: MAJOR,
    namesBinaries: true,
  },
  {
    name: 'AlmaLinux',
    type: 'rpm',
    knownAs: /^alma/,
    releaseInOsv: /^AlmaLinux:(\d+)/,
    releaseInVersion: MAJOR,
    namesBinaries: true,
  },
  {
    name: 'Rocky Linux',
    type: 'rpm',
    knownAs: /^rocky/,
    releaseInOsv: /^Rocky Linux:(\d+)/,
    releaseInVersion: MAJOR,
  },
];

export const ECOSYSTEM_NAMES: readonly string[] = [
  ...Object.keys(LANGUAGES),
  ...DISTRIBUTIONS.map(({ name }) => name),
];

const LANGUAGE_OF_TYPE = new Map(Object.entries(LANGUAGES).map(([name, type]) => [type, name]));
const ID_PREFIXES = new Map(Object.entries({ GO: 'Go', RUSTSEC: 'crates.io', PYSEC: 'PyPI' }));

/** An ecosystem, and for most distributions one of its releases. */
export interface Release {
  ecosystem: string;
  release: string | null;
}

export function languageOfType(purlType: string): string | undefined {
  return LANGUAGE_OF_TYPE.get(purlType);
}

export function isDistribution(ecosystem: string): boolean {
  return !(ecosystem in LANGUAGES);
}

/** The ecosystem that files an advisory under this id, where the id tells. */
export function ecosystemOfName(advisoryId: string): string | undefined {
  return ID_PREFIXES.get(advisoryId.split('-', 1)[0] ?? '');
}

/** Null for what cannot be matched, such as a distribution's add-on products. */
export function releaseOfOsv(name: string): Release | null {
  const [ecosystem = ''] = name.split(':', 1);
  if (!ECOSYSTEM_NAMES.includes(ecosystem)) return null;
  const pattern = DISTRIBUTIONS.find((one) => one.name === ecosystem)?.releaseInOsv;
  const release = pattern ? pattern.exec(name)?.[1] : null;
  return release === undefined ? null : { ecosystem, release };
}

/** `npm`, or `Debian:12`. */
export function releaseKeyOf({ ecosystem, release }: Release): string {
  return release === null ? ecosystem : `${ecosystem}:${release}`;
}

/** One spelling for a package, under which its advisories are filed. */
export function packageKeyOf(ecosystem: string, name: string): string {
  const lowerCase = name.toLowerCase();
  if (ecosystem === 'PyPI') return `PyPI/${lowerCase.replace(/[-_.]+/g, '-')}`;
  if (ecosystem === 'SwiftURL') return `SwiftURL/${lowerCase.replace(/^https?:\/\/|\.git$/g, '')}`;
  // These tell names apart by their letter case.
  return `${ecosystem}/${['npm', 'Maven', 'RubyGems', 'CRAN', 'Hackage'].includes(ecosystem) ? name : lowerCase}`;
}

/**
 * The ecosystems that a file is an export of, from the different sets of them that its records name. An export also
 * holds the few records that it shares with other ecosystems, and those are not thereby loaded.
 */
export function exportedEcosystems(named: readonly (readonly string[])[], filename: string): string[] {
  const inAll = (named[0] ?? []).filter((ecosystem) => named.every((some) => some.includes(ecosystem)));
  const inName = inAll.filter((ecosystem) => filename.toLowerCase().includes(ecosystem.toLowerCase()));
  const alone = distinct(named.filter(({ length }) => length === 1).flat());
  return inName.length > 0 ? inName : alone.length > 0 ? alone : inAll;
}
