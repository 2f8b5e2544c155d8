import { getOrCreate } from '@trisage/collections';
import type { AffectedProduct, VersionRange } from '@trisage/cve-model';
import { asObjects, asText, type JsonObject } from '@trisage/text-streams';

const MAX_FIXED_VERSIONS = 20;
const MAX_AFFECTED_VERSIONS = 300;
const LONGEST_VERSION = 64;
// Wildcards, ranges, links, commits and a bare zero are nothing that one could upgrade to.
const NOT_A_RELEASE = /[*<>]|:\/\/|^[0-9a-f]{40}$|^[0.]+$/;

const PLACEHOLDER = /^(n\/?a|unknown|unspecified|notfound|none|[-*?])$/i;
const VERSION_ORDER = new Intl.Collator('en', { numeric: true });

type AffectedVersions = NonNullable<AffectedProduct['affected']>;

/** Gathers distinct products in the order they are first named. */
export class ProductList {
  private readonly byName = new Map<string, AffectedProduct>();

  constructor(private readonly origin: AffectedProduct['origin']) {}

  add(
    vendor: string | null,
    product: string,
    fixedVersions: (string | null)[],
    affected: AffectedVersions = [],
  ): void {
    const key = `${vendor ?? ''}\n${product}`;
    const entry = getOrCreate(this.byName, key, (): AffectedProduct => ({
      vendor,
      product,
      origin: this.origin,
      fixedIn: [],
    }));
    for (const versions of affected) addAffected((entry.affected ??= []), versions);
    for (const version of fixedVersions) {
      if (entry.fixedIn.length === MAX_FIXED_VERSIONS) break;
      if (version && !entry.fixedIn.includes(version) && isRelease(version)) entry.fixedIn.push(version);
    }
  }

  toArray(): AffectedProduct[] {
    return [...this.byName.values()];
  }
}

/** A list that grows too long ends in a range of every version, so that none is missed. */
function addAffected(held: AffectedVersions, versions: AffectedVersions[number]): void {
  if (held.length > MAX_AFFECTED_VERSIONS || (typeof versions === 'string' && held.at(-1) === versions))
    return;
  held.push(held.length === MAX_AFFECTED_VERSIONS ? {} : versions);
}

/** Leaves out the bounds that are not versions. */
export function rangeOf(bounds: Partial<Record<keyof VersionRange, unknown>>): VersionRange {
  const range: VersionRange = {};
  for (const name of ['from', 'after', 'upTo', 'before'] as const) {
    const version = asText(bounds[name]);
    if (version && isRelease(version)) range[name] = version;
  }
  return range;
}

function affectedIn(versions: unknown): AffectedVersions {
  return asObjects(versions).flatMap(
    ({ status, version, lessThan, lessThanOrEqual, versionType }): AffectedVersions => {
      if (status !== 'affected' || versionType === 'git') return [];
      const text = asText(version) ?? '';
      // Some issuers repeat the upper bound as the first version.
      const from = text === (lessThan ?? lessThanOrEqual) ? null : text;
      if (lessThan ?? lessThanOrEqual) return [rangeOf({ from, before: lessThan, upTo: lessThanOrEqual })];
      if (/^v?\d[\w.+-]*$/i.test(text) && !/\.x$/i.test(text)) return [text.slice(0, LONGEST_VERSION)];
      // GitHub writes `>= 2.0, < 2.15.0`. Prose has no bounds that can be read, and so holds every version.
      const boundOf = (operator: RegExp): string | undefined => operator.exec(text)?.[1];
      return [
        rangeOf({
          from: boundOf(/>= ?([^\s,]+)/),
          before: boundOf(/< ?([^\s,=]+)/),
          upTo: boundOf(/<= ?([^\s,]+)/),
        }),
      ];
    },
  );
}

function isRelease(version: string): boolean {
  return version.length <= LONGEST_VERSION && /\d/.test(version) && !NOT_A_RELEASE.test(version);
}

/**
 * The products in the first of these `affected` lists (CVE JSON 5, which NVD copies) that names any.
 * The issuer's list goes first; later ones mostly repeat it in another spelling.
 */
export function issuerProducts(affectedLists: unknown[]): AffectedProduct[] {
  for (const list of affectedLists) {
    const products = productsIn(asObjects(list));
    if (products.length > 0) return products;
  }
  return [];
}

function productsIn(entries: JsonObject[]): AffectedProduct[] {
  // Some issuers also list what is safe. Where all of it looks safe, they only filled in the form badly.
  const flawed = entries.filter(mayBeAffected);
  const products = new ProductList('issuer');
  for (const entry of flawed.length > 0 ? flawed : entries) {
    const product = nameOf(entry['product']) ?? nameOf(entry['packageName']);
    if (product)
      products.add(
        nameOf(entry['vendor']),
        product,
        fixesIn(entry['versions']),
        affectedIn(entry['versions']),
      );
  }
  return products.toArray();
}

function nameOf(value: unknown): string | null {
  const name = asText(value);
  return name && !PLACEHOLDER.test(name) ? name : null;
}

function mayBeAffected(entry: JsonObject): boolean {
  const versions = asObjects(entry['versions']);
  if (versions.some(({ status, changes }) => status !== 'unaffected' || changes)) return true;
  return entry['defaultStatus'] ? entry['defaultStatus'] !== 'unaffected' : versions.length === 0;
}

function fixesIn(versions: unknown): (string | null)[] {
  const ranges = asObjects(versions).filter(({ versionType }) => versionType !== 'git');
  const affected = ranges.filter(({ status }) => status === 'affected');
  const fixes: (string | null)[] = [];
  for (const range of ranges) {
    for (const { status, at } of asObjects(range['changes']))
      if (status === 'unaffected') fixes.push(asText(at));
    if (range['status'] === 'affected') fixes.push(asText(range['lessThan']));
    else if (range['status'] === 'unaffected' && !predatesFlaw(range, affected))
      fixes.push(asText(range['version']));
  }
  return fixes;
}

/** Releases from before the flaw came in are unaffected too, but going back to one is no fix. */
function predatesFlaw(unaffected: JsonObject, affected: JsonObject[]): boolean {
  const end = asText(unaffected['lessThan'] ?? unaffected['lessThanOrEqual']);
  if (end) return !end.endsWith('*');
  const version = asText(unaffected['version']) ?? '';
  const startsLater = (range: JsonObject): boolean => {
    const start = asText(range['version']) ?? '';
    return /^v?\d/i.test(start) && VERSION_ORDER.compare(start, version) > 0;
  };
  return affected.length > 0 && affected.every(startsLater);
}
