import { alpine } from './alpine';
import { debian } from './debian';
import { generic } from './generic';
import { maven } from './maven';
import { numeric } from './numeric';
import { openssl } from './openssl';
import { packagist } from './packagist';
import { pypi } from './pypi';
import { redhat } from './redhat';
import { rubygems } from './rubygems';
import type { Scheme } from './scheme';
import { nuget, pub, semver } from './semver';

const REGISTRY = {
  semver,
  debian,
  redhat,
  alpine,
  maven,
  pypi,
  rubygems,
  nuget,
  packagist,
  pub,
  cran: numeric,
  hackage: numeric,
  openssl,
  generic,
};

export type VersionScheme = keyof typeof REGISTRY;

export const SCHEMES: Readonly<Record<VersionScheme, Scheme>> = REGISTRY;

export const VERSION_SCHEMES = Object.keys(REGISTRY) as readonly VersionScheme[];
