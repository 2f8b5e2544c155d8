import type { AffectedProduct } from '@trisage/cve-model';
import { asObjects, asText } from '@trisage/text-streams';
import { ProductList } from './products';

type Fields = Record<string, unknown>;

const PLACEHOLDER = /^(n\/?a|unknown|unspecified|notfound|none|[-*?])$/i;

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

function productsIn(entries: Fields[]): AffectedProduct[] {
  // Some issuers also list what is safe. Where all of it looks safe, they only filled in the form badly.
  const flawed = entries.filter(mayBeAffected);
  const products = new ProductList('issuer');
  for (const entry of flawed.length > 0 ? flawed : entries) {
    const product = nameOf(entry['product']) ?? nameOf(entry['packageName']);
    if (product)
      products.add(nameOf(entry['vendor']), product, asObjects(entry['versions']).flatMap(fixesIn));
  }
  return products.toArray();
}

function nameOf(value: unknown): string | null {
  const name = asText(value);
  return name && !PLACEHOLDER.test(name) ? name : null;
}

function mayBeAffected(entry: Fields): boolean {
  const versions = asObjects(entry['versions']);
  if (versions.some(({ status, changes }) => status !== 'unaffected' || changes)) return true;
  return entry['defaultStatus'] ? entry['defaultStatus'] !== 'unaffected' : versions.length === 0;
}

function fixesIn(range: Fields): (string | null)[] {
  if (range['versionType'] === 'git') return [];
  const changes = asObjects(range['changes']).filter(({ status }) => status === 'unaffected');
  const fixes = changes.map(({ at }) => asText(at));
  if (range['status'] === 'affected') fixes.push(asText(range['lessThan']));
  if (range['status'] === 'unaffected') {
    // An unaffected range with a definite end is the time before the flaw came in.
    const end = asText(range['lessThan'] ?? range['lessThanOrEqual']);
    if (!end || end.endsWith('*')) fixes.push(asText(range['version']));
  }
  return fixes;
}
