import { productInTitle, productKeyOf } from './product-names';

const VERSION = String.raw`\d+\.\d[\w.+-]*`;
const VERSIONS = String.raw`(${VERSION}(?:(?: ?\/ ?|,? (?:or|and) |, )${VERSION})*|\d+(?=,? or (?:later|higher|newer|above)\b))`;
const UPGRADE = new RegExp(
  String.raw`(?:^|[.,:] |\b(?:to|please|should) )(?:upgrade|update) ([^,;:]{0,70}?)(?<![\w.-])v?${VERSIONS}`,
  'i',
);
const RELEASED = new RegExp(
  String.raw`\bhas released (?:\w+ )?versions? ${VERSIONS}|\b(?:fixed|resolved) in versions? ${VERSIONS}|\bversions? ${VERSIONS} (?:has|have) been released`,
  'i',
);
const BELOW = new RegExp(String.raw`(?:<|\bprior to|\bbefore) v?(${VERSION})`, 'gi');
/** In "6.7 U3" the number alone is a release that has the flaw. */
const PATCH_LEVEL = /^ (?:patch|update|build|hotfix|fix ?pack|service pack|(?:U|P|SP|HF|CU|FP) ?\d)/i;
const AROUND_A_NAME = /\b(?:to|the|your|latest|fixed|versions?|release|of|at least)\b/gi;
const OFFERS_UPDATE =
  /\b(?:(?<!\bno (?:\w{1,12} )?)(?:updates?|patch(?:es)?|fix(?:es|ed)?) (?:(?:are|is) )?available|(?:has|have|vendor)(?: been)? (?:released|issued)|(?:apply|install) the (?:\w+ ){0,2}(?:patch|update)|upgrad(?:e|ing)\b|update to\b|downloading patches)/i;
const PATCH_ID = /\b(?:(?:KB ?|Update )\d{6,}|MS\d\d-\d{3})\b/i;
/** A part of Windows, such as Netlogon, has no releases of its own. */
const WINDOWS_UPDATE = /\bWindows (?:\w+ )?update/i;
/** Many rules share these words and mean a different change by them. */
const BOILERPLATE =
  /\b(?:affected (?:packages?|applications?|files?|services?|software|hosts?|systems?)|appropriate|relevant|reference|vendor|advisory|updat|upgrad|patch|hotfix)/i;
const ABOUT_ONE_SERVICE = /\b(?:th(?:is|e) (?:service|port)|the (?:default )?password)\b/i;
const LONGEST_ADVICE = 400;

export interface StatedUpgrade {
  product: string;
  /** One for each release branch. Empty if it says only that there is an update. */
  versions: string[];
}

/** What comes before the workarounds. */
function adviceIn(solution: string): string {
  return solution.slice(0, LONGEST_ADVICE).split(/\bWorkarounds?:/)[0] ?? '';
}

export function offersUpdate(solution: string): boolean {
  return OFFERS_UPDATE.test(adviceIn(solution));
}

/** Whether an update is the first thing that it advises, rather than a second choice. */
export function leadsWithUpdate(solution: string): boolean {
  const [first = ''] = adviceIn(solution).split('. ', 1);
  return /^Update /.test(first) || OFFERS_UPDATE.test(first);
}

/** OpenVAS and Qualys leave the product out of their solutions, and start the title with it. */
export function upgradeOf(solution: string, title: string, hasCve: boolean): StatedUpgrade | null {
  const advice = adviceIn(solution);
  const titled = productInTitle(title);
  const match = UPGRADE.exec(advice);
  const [whole = '', between = '', stated] = match ?? [];
  const hasPatchLevel = PATCH_LEVEL.test(advice.slice((match?.index ?? 0) + whole.length));
  const named = between.replace(AROUND_A_NAME, '').replace(/\s+/g, ' ').trim();
  // In "Java 8 Update 45" the version has begun before the number that was found.
  if (stated && !/(?:^| )\d+(?: |$)|\. /.test(named)) {
    const product = named === '' ? titled?.name : productKeyOf(named) && named;
    if (product) return { product, versions: hasPatchLevel ? [] : listed(stated) };
  }
  if (!titled) return null;
  const released = RELEASED.exec(advice)?.slice(1).find(Boolean);
  if (released) return { product: titled.name, versions: listed(released) };
  if (!OFFERS_UPDATE.test(advice) || WINDOWS_UPDATE.test(advice) || !(titled.isWhole || hasCve)) return null;
  return {
    product: titled.name,
    versions: [...title.matchAll(BELOW)].flatMap(([, one]) => listed(one ?? '')),
  };
}

function listed(versions: string): string[] {
  return versions.split(/ ?\/ ?|,? (?:or|and) |, /).map((version) => version.replace(/\.+$/, ''));
}

export function isAboutAccounts(text: string): boolean {
  return /passw|credential|account|\blog[io]ns?\b|communit/i.test(text);
}

/** Whether findings with this solution text share one action: anywhere, at one location, or only under one rule. */
export function reachOf(solution: string): 'anywhere' | 'location' | 'rule' {
  if (PATCH_ID.test(solution) || /^Run '(?:yum|dnf) update \w/.test(solution)) return 'anywhere';
  if (BOILERPLATE.test(solution)) return 'rule';
  return ABOUT_ONE_SERVICE.test(solution) ? 'location' : 'anywhere';
}
