import { VERSION_SCHEMES, type VersionScheme } from './schemes/registry';

/** What package URLs, Trivy, Grype and OSV call each scheme's ecosystems, besides the scheme's own name. */
const ECOSYSTEMS: Record<VersionScheme, string> = {
  semver: `npm node-pkg yarn pnpm bun javascript go golang gobinary gomod go-module cargo crates.io rustbinary
    rust-crate hex mix-lock erlang-otp swift swifturl github-action github-actions bitnami julia`,
  debian: 'deb dpkg ubuntu raspbian echo',
  redhat: `rpm red-hat rhel centos centos-stream fedora rocky rocky-linux alma almalinux amazon amazon-linux amzn
    oracle oracle-linux photon photon-os suse sles slem opensuse cbl-mariner mariner azurelinux azure-linux
    mageia openeuler`,
  alpine: 'apk wolfi chainguard minimos alpaquita',
  maven: 'jar pom gradle sbt java-archive jenkins-plugin',
  pypi: 'python python-pkg pip pipenv poetry uv pylock',
  rubygems: 'gem bundler gemspec cocoapods pod',
  nuget: 'dotnet dotnet-core dotnet-deps packages-props',
  packagist: 'composer composer-vendor php-composer',
  pub: 'dart-pub',
  cran: 'r-package bioconductor',
  hackage: 'ghc cabal',
  openssl: '',
  generic: '',
};

const SCHEME_BY_NAME = new Map(
  VERSION_SCHEMES.flatMap((scheme) =>
    [scheme, ...(ECOSYSTEMS[scheme].match(/\S+/g) ?? [])].map((name) => [name, scheme] as const),
  ),
);

/** The scheme of a package URL's type, a Trivy or Grype package type, or an OSV ecosystem. */
export function schemeOf(ecosystem: string | null | undefined): VersionScheme {
  // OSV puts the release after a colon: "Ubuntu:Pro:20.04:LTS".
  const [family = ''] = (ecosystem ?? '').split(':', 1);
  const name = family
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
  // SUSE has a name for each product: "opensuse.leap", "suse linux enterprise server".
  return SCHEME_BY_NAME.get(/^(?:open)?suse\b/.test(name) ? 'suse' : name) ?? 'generic';
}
