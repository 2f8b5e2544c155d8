import { getOrCreate } from '@trisage/collections';
import type { AffectedProduct } from '@trisage/cve-model';

const MAX_FIXED_VERSIONS = 20;
const LONGEST_VERSION = 64;
// Wildcards, ranges, links, commits and a bare zero are nothing that one could upgrade to.
const NOT_A_RELEASE = /[*<>]|:\/\/|^[0-9a-f]{40}$|^[0.]+$/;

/** Gathers distinct products in the order they are first named. */
export class ProductList {
  private readonly byName = new Map<string, AffectedProduct>();

  constructor(private readonly origin: AffectedProduct['origin']) {}

  add(vendor: string | null, product: string, fixedVersions: (string | null)[]): void {
    const key = `${vendor ?? ''}\n${product}`;
    const entry = getOrCreate(this.byName, key, () => ({
      vendor,
      product,
      origin: this.origin,
      fixedIn: [],
    }));
    for (const version of fixedVersions) {
      if (entry.fixedIn.length === MAX_FIXED_VERSIONS) break;
      if (version && !entry.fixedIn.includes(version) && isRelease(version)) entry.fixedIn.push(version);
    }
  }

  toArray(): AffectedProduct[] {
    return [...this.byName.values()];
  }
}

function isRelease(version: string): boolean {
  return version.length <= LONGEST_VERSION && /\d/.test(version) && !NOT_A_RELEASE.test(version);
}
