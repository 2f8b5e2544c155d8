import { at } from '@trisage/text-streams';
import { architectureOf } from '../../common/extent';
import { label } from '../../common/texts';
import type { Extent, FindingClass } from '../../types';
import { parseOsTarget } from './assets';

/** The classes of each of an asset's results. An empty list of results is clean, and sets no limit. */
export type ResultClasses = readonly (readonly FindingClass[])[];

const CLASSES = new Map<string, FindingClass>([
  ['os-pkgs', 'system-package'],
  ['lang-pkgs', 'library'],
  ['config', 'misconfiguration'],
  ['secret', 'secret'],
]);
const CONFIGURATION_TYPE =
  /^(?:dockerfile|kubernetes|terraform.*|cloudformation|helm|azure-arm|ansible|rbac|yaml|json|toml|hcl)$/;
const SYSTEM_TYPE =
  /^(?:alpine|debian|ubuntu|redhat|centos|rocky|alma|fedora|amazon|oracle|(?:open)?suse.*|sles|photon|wolfi|chainguard|cbl-mariner|azurelinux)$/;

export function resourceExtent(results: ResultClasses): Extent {
  return results.length === 0 ? {} : { classes: [...new Set(results.flat())].sort() };
}

export function artifactExtent(header: ReadonlyMap<unknown, unknown>, results: ResultClasses): Extent {
  const metadata = header.get('Metadata');
  const config = at(metadata, 'ImageConfig');
  const describesImage = ['ImageID', 'DiffIDs'].some((field) => at(metadata, field));
  const hasNoSystem = describesImage && (label(at(metadata, 'OS', 'Family')) ?? 'none') === 'none';
  // An image that was rebuilt from scratch has no result for the system packages that it lost.
  const lostSystem = hasNoSystem && results.some((classes) => classes.includes('library'));
  return {
    ...resourceExtent(lostSystem ? [...results, ['system-package']] : results),
    architecture: architectureOf(at(config, 'architecture'), at(config, 'variant')),
  };
}

/** It does not name the checks that passed, so it speaks only of what its own standard showed before. */
export function complianceExtent(header: ReadonlyMap<unknown, unknown>): Extent {
  return { category: ['compliance', label(header.get('ID'))].filter(Boolean).join(':') };
}

/** What one result shows that Trivy looked for. `lists` names the lists of findings that it has. */
export function classesOf(fields: ReadonlyMap<string, string>, lists: ReadonlySet<string>): FindingClass[] {
  const [name, type = '', target = ''] = ['Class', 'Type', 'Target'].map((field) => fields.get(field));
  const stated = CLASSES.get(name ?? '');
  const classes = new Set<FindingClass>(stated ? [stated] : []);
  if (lists.has('Secrets')) classes.add('secret');
  if (lists.has('Misconfigurations') || (!name && CONFIGURATION_TYPE.test(type)))
    classes.add('misconfiguration');
  // Old versions give no class, and list a clean target by its name alone.
  const hasPackages = lists.has('Vulnerabilities') || (!name && classes.size === 0 && !lists.has('Licenses'));
  if (hasPackages && stated !== 'system-package' && stated !== 'library')
    classes.add(SYSTEM_TYPE.test(type) || parseOsTarget(target) ? 'system-package' : 'library');
  return [...classes];
}
