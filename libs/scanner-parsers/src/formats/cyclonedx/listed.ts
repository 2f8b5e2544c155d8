import { asObjects, at } from '@trisage/text-streams';
import { label } from '../../common/texts';
import { type ComponentList, distroOf, hasVersion, sourcePackageOf } from '../../components/component-list';
import { statedName } from './component';

const SOFTWARE: readonly unknown[] = ['library', 'framework', 'application', 'firmware', 'platform'];

/** Adds a component to the asset's list. Files, services and lockfiles have no version, and are left out. */
export function addListed(list: ComponentList, component: unknown, line: number): void {
  const [type, purl, version, cpe] = ['type', 'purl', 'version', 'cpe'].map((key) => at(component, key));
  if (type === 'operating-system') list.distro = distroOf(at(component, 'name'), version);
  if (!label(purl) && !(SOFTWARE.includes(type) && hasVersion(version, cpe))) return;
  const properties = new Map(asObjects(at(component, 'properties')).map(({ name, value }) => [name, value]));
  const [occurrence] = asObjects(at(component, 'evidence', 'occurrences'));
  const path = ['aquasecurity:trivy:FilePath', 'syft:location:0:path'].map((name) => properties.get(name));
  list.add(
    {
      purl,
      name: statedName(component, label(purl)?.startsWith('pkg:golang/') ? '/' : ':'),
      version: version === 'UNKNOWN' ? null : version,
      cpe,
      path: path.find(Boolean) ?? at(occurrence, 'location'),
      source: sourcePackageOf((part) => properties.get(`aquasecurity:trivy:${part}`)),
    },
    line,
  );
}
