import { schemeOf, VERSION_SCHEMES } from '.';

it.each([
  ['semver', ['npm', 'node-pkg', 'golang', 'Go', 'go-module', 'gobinary', 'crates.io', 'GitHub Actions']],
  ['debian', ['deb', 'Debian:12', 'Ubuntu:Pro:20.04:LTS']],
  ['redhat', ['rpm', 'amazon', 'Red Hat:enterprise_linux:9::appstream', 'Rocky Linux:8', 'Photon OS:3.0']],
  [
    'redhat',
    ['opensuse.leap', 'opensuse-tumbleweed', 'suse linux enterprise server', 'SUSE:Linux Micro 6.0'],
  ],
  ['alpine', ['apk', 'Alpine:v3.19', 'wolfi']],
  ['maven', ['jar', 'gradle', 'java-archive']],
  ['pypi', ['PyPI', 'python-pkg', 'poetry']],
  ['rubygems', ['gem', 'bundler']],
  ['nuget', ['NuGet', 'dotnet-core']],
  ['packagist', ['composer', 'php-composer']],
  ['generic', ['binary', 'constructor', '', null, undefined]],
])('gives %s for %j', (scheme, names) => {
  expect(names.map((name) => schemeOf(name))).toEqual(names.map(() => scheme));
});

it('knows each scheme by its own name', () => {
  expect(VERSION_SCHEMES.map((scheme) => schemeOf(scheme))).toEqual(VERSION_SCHEMES);
});
