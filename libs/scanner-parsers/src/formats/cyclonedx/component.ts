import { asObjects, asTexts, at } from '@trisage/text-streams';
import { type AffectedPackage, NO_PACKAGE } from '../../common/package-finding';
import { packageOfPurl, percentDecoded } from '../../common/purl';
import { label } from '../../common/texts';

const PATH_PROPERTY = /^(?:aquasecurity:trivy:FilePath|syft:location:0:path)$/;

export function packageOfComponent(component: unknown): AffectedPackage {
  const purl = label(at(component, 'purl'));
  const parsed = packageOfPurl(purl ?? label(at(component, 'bom-ref')));
  const [occurrence] = asObjects(at(component, 'evidence', 'occurrences'));
  // A Go module's purl may keep the end of its name in the subpath.
  const name = parsed?.ecosystem === 'golang' ? statedName(component, '/') : null;
  return {
    ...NO_PACKAGE,
    name: (name?.includes('/') ? name : null) ?? parsed?.name ?? statedName(component, ':'),
    ecosystem: parsed?.ecosystem ?? null,
    purl,
    path: label(propertiesOf(component, PATH_PROPERTY)[0] ?? at(occurrence, 'location')),
    version: label(at(component, 'version')) ?? parsed?.version ?? null,
  };
}

/** A reference is often a purl, which says enough without the component. Any other may change with each build. */
export function packageOfRef(ref: string): AffectedPackage | null {
  return packageOfPurl(ref) && packageOfComponent({ purl: ref });
}

/** A separate VEX document points into its SBOM with `urn:cdx:serial/version#ref`. */
export function refInLink(ref: string): string {
  return ref.startsWith('urn:cdx:') ? percentDecoded(ref.slice(ref.indexOf('#') + 1)) : ref;
}

export function propertiesOf(component: unknown, name: RegExp): string[] {
  return asObjects(at(component, 'properties'))
    .filter((property) => name.test(label(property['name']) ?? ''))
    .flatMap((property) => asTexts(property['value']));
}

export function statedName(component: unknown, separator: string): string | null {
  const group = label(at(component, 'group'));
  const name = label(at(component, 'name'));
  return name && group ? label([group, name].join(group.startsWith('@') ? '/' : separator)) : name;
}
