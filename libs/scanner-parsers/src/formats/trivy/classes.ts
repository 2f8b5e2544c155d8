import type { FindingClass } from '../../types';
import { parseOsTarget } from './assets';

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
