const MAX_KEYS = 6;
const KEY_LENGTH = 40;
/** Some records list thousands of models. */
const NAMES_READ = 60;
/** "Log4j2" is a release of Log4j, but "RV340" is a model. */
const RELEASE = /^(.{3,}[a-z])\d{1,2}$/i;

/** Vendors whose name would otherwise pass for a vendor and a product. */
const LONG_VENDOR =
  /^(?:the )?(red hat|palo alto|trend micro|check point|d link|tp link|micro focus|pulse secure|western digital|hewlett packard(?: enterprise)?|open source)\b/;
const FILLER = new Set(
  'the inc ltd llc co corp corporation project foundation software systems networks technologies technology electric electronics automation labs firmware multiple products and'.split(
    ' ',
  ),
);
/** Brands and adjectives that span many of a vendor's products, so that the next word is needed too. */
const UMBRELLA = new Set(
  'manageengine security secure cloud enterprise communications financial services retail unified small business data network web smart advanced open azure visual system tivoli rational emc vrealize simatic jboss commons application internet'.split(
    ' ',
  ),
);
const SYNONYMS = new Map([
  ['microsoft win32k', 'microsoft windows'],
  ['google chromium', 'google chrome'],
  ['apple iphone', 'apple ios'],
  ['apple ipad', 'apple ipados'],
  ['apple mac', 'apple macos'],
  ['apple os', 'apple macos'],
  ['adobe reader', 'adobe acrobat'],
  ['linux', 'linux kernel'],
  ['android', 'google android'],
]);
const DISTRIBUTION =
  /^(?:debian(?: linux| debian|$)|fedora|(?:canonical )?ubuntu|opensuse|(?:novell )?suse|red ?hat (?:enterprise|linux)|oracle linux|gentoo linux|mandr[a-z]+ |slackware|amazon linux)/i;
/** Vendors that are listed on the flaws of whatever they ship. */
const BUNDLERS = new Set([
  'netapp',
  'oracle',
  'siemens',
  'redhat',
  'apple',
  'broadcom',
  'ibm',
  'hp',
  'cisco',
]);

/** Keys that are equal for the releases and spellings of one product family. */
export function productKeysOf(products: readonly string[]): string[] {
  const keys = new Set<string>();
  let maker: string | undefined;
  for (const name of products.slice(0, NAMES_READ)) {
    if (DISTRIBUTION.test(name)) continue;
    const [vendor] = wordsOf(name);
    if (!vendor) continue;
    maker ??= vendor;
    if (vendor !== maker && BUNDLERS.has(vendor)) continue;
    if (keys.add(familyOf(name)).size === MAX_KEYS) break;
  }
  return [...keys];
}

/** A product that every list has, or else the name of a family that they share. `only` limits it to one family. */
export function sharedProductOf(lists: readonly (readonly string[])[], only?: string): string | null {
  const [firstKeys = [], ...otherKeys] = lists.map(productKeysOf);
  const keys = firstKeys.filter(
    (key) => key === (only ?? key) && otherKeys.every((own) => own.includes(key)),
  );
  const [family] = keys;
  if (family === undefined) return null;
  const [first = [], ...others] = lists;
  const listed = others.map((names) => new Set(names.map((name) => name.toLowerCase())));
  const product = first.find(
    (name) =>
      listed.every((names) => names.has(name.toLowerCase())) &&
      !DISTRIBUTION.test(name) &&
      keys.includes(familyOf(name)),
  );
  return (
    product ??
    familyName(
      family,
      lists.flatMap((names) => names.slice(0, NAMES_READ)),
    )
  );
}

/** The shortest start of a name that spells the family, so that it keeps the sources' letter case and no release. */
function familyName(family: string, names: readonly string[]): string {
  for (const name of names) {
    if (keyOf(name) !== family) continue;
    for (const word of name.matchAll(/[\p{L}\p{N}-]+/gu)) {
      const start = name.slice(0, word.index) + word[0].replace(RELEASE, '$1');
      if (keyOf(start) === family) return start;
    }
  }
  return family.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

function familyOf(name: string): string {
  const key = keyOf(name);
  return SYNONYMS.get(key) ?? key;
}

function wordsOf(name: string): string[] {
  return name
    .toLowerCase()
    .replace(/^zohocorp /, 'zoho ')
    .replace(/^broadcom vmware /, 'vmware ')
    .replace(LONG_VENDOR, (_, vendor: string) => vendor.replaceAll(' ', ''))
    .replaceAll('-', '')
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => word !== '' && !FILLER.has(word));
}

function keyOf(name: string): string {
  const [vendor = '', ...words] = wordsOf(name);
  const parts = [vendor];
  for (const word of words) {
    if (word === vendor || (parts.length > 1 && /^\d+$/.test(word))) continue;
    parts.push(word.replace(RELEASE, '$1'));
    if (!UMBRELLA.has(word)) break;
  }
  return parts.join(' ').slice(0, KEY_LENGTH);
}
