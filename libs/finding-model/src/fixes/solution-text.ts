const VERSIONS = String.raw`\d[\w.+-]*(?:(?: \/ |, (?:or )?)\d[\w.+-]*)*`;
const OR_LATER = String.raw`v?(${VERSIONS}),? or (?:later|higher|newer|above)\b`;
const UPGRADE = new RegExp(
  String.raw`^(?:Upgrade|Update) (?:to )?(?!version\b|to\b)([^,;]{1,60}?) (?:to )?(?:versions? )?${OR_LATER}`,
  'i',
);
const BARE_UPGRADE = new RegExp(String.raw`^(?:Upgrade|Update) to (?:versions? )?${OR_LATER}`, 'i');
const TITLE_PRODUCT =
  /^(\w[\w .+-]{0,40}?) (?:<|\d+\.[\dx]|(?:Security Updates?|Multiple|XSS|Cross.Site|Denial of Service|DoS|RCE)\b)/;

const PACKAGE_UPDATE =
  /^(?:Update the affected\b.*\bpackages?\b|Upgrade the \S+ packages?\b|Run '(?:yum|dnf) update)/;
/** `CentOS 7 : glibc (CESA-2020:3861)`, `Ubuntu 18.04 LTS : curl vulnerabilities (USN-5702-1)`. */
const ADVISORY_TITLE =
  /^([A-Za-z]+)[^:]{0,80} : (.{1,80}?)(?: vulnerabilit(?:y|ies))? \([A-Za-z][\w-]*-\d[\d:-]*\)/;

const PATCH_ID = /\b(?:(?:KB ?|Update )\d{6,}|MS\d\d-\d{3})\b/i;
/** Many rules share these words and mean a different change by them. */
const BOILERPLATE =
  /\b(?:affected (?:packages?|applications?|files?|services?|software|hosts?|systems?)|appropriate|relevant|reference|vendor|advisory|updat|upgrad|patch|hotfix)/i;
const ABOUT_ONE_SERVICE = /\b(?:th(?:is|e) (?:service|port)|the (?:default )?password)\b/i;

/** OpenVAS leaves the product out of its solution, and starts the title with it. */
export function upgradeOf(solution: string, title: string): { product: string; versions: string } | null {
  const bare = BARE_UPGRADE.exec(solution)?.[1];
  const [, product, versions] = bare
    ? [null, TITLE_PRODUCT.exec(title)?.[1], bare]
    : (UPGRADE.exec(solution) ?? []);
  return product && versions ? { product, versions: versions.replaceAll(', or ', ', ') } : null;
}

/** The package of a distribution's advisory. Its updates are cumulative, so the latest closes them all. */
export function packageUpdateOf(solution: string, title: string): { system: string; name: string } | null {
  const [, system, name] = (PACKAGE_UPDATE.test(solution) && ADVISORY_TITLE.exec(title)) || [];
  return system && name ? { system, name } : null;
}

/** How far the same words mean the same action. */
export function reachOf(solution: string): 'anywhere' | 'location' | 'rule' {
  if (PATCH_ID.test(solution) || /^Run '(?:yum|dnf) update \w/.test(solution)) return 'anywhere';
  if (BOILERPLATE.test(solution)) return 'rule';
  return ABOUT_ONE_SERVICE.test(solution) ? 'location' : 'anywhere';
}
