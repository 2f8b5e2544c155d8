const MOST_KEYS = 6;
const KEY_LENGTH = 40;
/** Some records list thousands of models. */
const NAMES_READ = 60;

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
  return [...productFamilies(products).keys()];
}

/** Each family's key, with the first name that it goes by. */
export function productFamilies(products: readonly string[]): Map<string, string> {
  const families = new Map<string, string>();
  let maker: string | undefined;
  for (const name of products.slice(0, NAMES_READ)) {
    if (DISTRIBUTION.test(name)) continue;
    const [vendor, ...words] = wordsOf(name);
    if (!vendor) continue;
    maker ??= vendor;
    if (vendor !== maker && BUNDLERS.has(vendor)) continue;
    const key = keyOf(vendor, words);
    if (!families.has(key)) families.set(key, name);
    if (families.size === MOST_KEYS) break;
  }
  return families;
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

function keyOf(vendor: string, words: readonly string[]): string {
  const parts = [vendor];
  for (const word of words) {
    if (word === vendor || (parts.length > 1 && /^\d+$/.test(word))) continue;
    // "Log4j2" is a release of Log4j, but "RV340" is a model.
    parts.push(word.replace(/^(.{3,}[a-z])\d{1,2}$/, '$1'));
    if (!UMBRELLA.has(word)) break;
  }
  const key = parts.join(' ').slice(0, KEY_LENGTH);
  return SYNONYMS.get(key) ?? key;
}
