import { distinct } from '@trisage/collections';
import { type AffectedProduct, parseCpe, type VersionRange } from '@trisage/cve-model';
import { type Component, packageOfPurl } from '@trisage/scanner-parsers';
import { compareVersions } from '@trisage/versions';
import { versionFilterOf } from './version-filter';

/** Vendors that CPE names have spelt in several ways. */
const VENDOR_ALIASES = new Map(
  Object.entries({ igor_sysoev: 'f5', nginx: 'f5', mysql: 'oracle', sun: 'oracle' }),
);
/** Scanners guess these of nearly every host, and NVD names them in thousands of CVEs. */
const COMMON_SYSTEM = /linux|^(?:windows|fedora|leap|freebsd|mac_os_x|macos)$/;
const TYPED = /^(.+?)(?:\s*([<>=].*)|\s+(v?\d+\.[\w.+-]*))?$/s;

/** A product that a CVE is said to affect. It makes no finding, since product names and banners are too unsure. */
export interface ProductClaim {
  /** Who says so. */
  source: 'NVD' | 'issuer' | 'entered';
  /** A component can be meant only if its CPE name has one of these products, or it has one of these names. */
  products: string[];
  names: string[];
  covers(component: Component): boolean;
}

function spelt(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d.+]+/g, '_');
}

/** "Apache HTTP Server" may be the product `http_server`. */
function productsIn(name: string): string[] {
  return distinct([name.toLowerCase(), spelt(name), spelt(name).replace(/^[^_]*_/, '')]);
}

export function claimOfRecord({ vendor, product, origin, affected, fixedIn }: AffectedProduct): ProductClaim {
  const [ownVendor, ownProduct] = [spelt(vendor ?? ''), spelt(product)];
  // A record that was stored without its ranges still has its fixed versions.
  const versions = affected ?? (fixedIn.length > 0 ? fixedIn.map((before) => ({ before })) : [{}]);
  const canonical = (name: string): string => VENDOR_ALIASES.get(name) ?? name;
  return {
    source: origin === 'cpe' ? 'NVD' : 'issuer',
    products: origin === 'cpe' ? [product.toLowerCase()] : productsIn(product),
    names: [],
    covers({ cpe: name, version }) {
      const cpe = parseCpe(name ?? '');
      if (!cpe || (version === null && cpe.part === 'o' && COMMON_SYSTEM.test(cpe.product))) return false;
      const [itsVendor, itsProduct] = [spelt(cpe.vendor), spelt(cpe.product)];
      // Many vendors have a product of one name, so the product alone is not enough.
      const isVendor =
        canonical(ownVendor) === canonical(itsVendor) ||
        (origin === 'issuer' && `_${ownVendor}_`.includes(`_${itsVendor}_`));
      const isProduct =
        (isVendor && ownProduct === itsProduct) ||
        (origin === 'issuer' && ownProduct === `${itsVendor}_${itsProduct}`);
      return isProduct && (version === null || versions.some((one) => holds(one, version)));
    },
  };
}

/** From what a person typed: a product's name, a CPE name or a package URL, and after it any versions. */
export function claimOfText(text: string): ProductClaim {
  const [, name = text, range, single] = /^(?:pkg|cpe):/.test(text)
    ? (/^(\S+)\s*(.+)?$/s.exec(text) ?? [])
    : (TYPED.exec(text) ?? []);
  const [named, cpe] = [packageOfPurl(name), parseCpe(name)];
  const isInRange = versionFilterOf(range ?? single ?? named?.version ?? cpe?.version ?? '');
  const wanted = spelt(named?.name ?? (cpe ? `${cpe.vendor} ${cpe.product}` : name));
  const namesOf = (component: Component): string[] => {
    const [own, ownCpe] = [packageOfPurl(component.purl), parseCpe(component.cpe ?? '')];
    if (named) return own?.ecosystem === named.ecosystem ? [own.name, component.source?.name ?? ''] : [];
    return [
      component.name,
      component.name.slice(component.name.lastIndexOf(':') + 1),
      ownCpe ? `${ownCpe.vendor} ${ownCpe.product}` : '',
    ];
  };
  return {
    source: 'entered',
    products: named ? [] : cpe ? [cpe.product.toLowerCase()] : productsIn(name),
    names: cpe ? [] : [(named?.name ?? name).toLowerCase()],
    covers: (component) =>
      namesOf(component).some((other) => spelt(other) === wanted) &&
      (isInRange?.(component.version, packageOfPurl(component.purl)?.ecosystem ?? null) ?? true),
  };
}

function holds(versions: string | VersionRange, version: string): boolean {
  // NVD keeps the `p1` of `7.4p1` in a field of its own, and a banner may add the distribution's build.
  const release = /^v?(\d+(?:\.\d+)*(?:[a-z](?![a-z\d]))?)/i.exec(version)?.[1] ?? version;
  const order = (bound: string): number => compareVersions(release, bound.replace(/^v/i, ''));
  if (typeof versions === 'string')
    return versions === version || (versions !== '-' && order(versions) === 0);
  const { from, after, upTo, before } = versions;
  return (
    (!from || order(from) >= 0) &&
    (!after || order(after) > 0) &&
    (!upTo || order(upTo) <= 0) &&
    (!before || order(before) < 0)
  );
}
