import { memoize } from '@trisage/collections';

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** Makers whose name is written before a product's, or left out. */
const VENDORS =
  words(`adobe apache apple atlassian cisco citrix dell eclipse elastic f5 fortinet gnu google hp
  hpe ibm intel isc ivanti jetbrains juniper microsoft mozilla nvidia openbsd oracle progress sap solarwinds sun vmware`);
/** "Apache", "Apache httpd" and "Apache HTTP Server" are one product. */
const FILLERS = words('foundation http httpd server web software se jre jdk runtime');
/** A title that starts with one of these names a protocol or a flaw, not something that can be upgraded. */
const NOT_PRODUCTS =
  words(`a an anonymous distributed multiple application backup blank check cleartext cve debian default deprecated detect
  detection directory dns empty exposed ftp generic hidden host icmp imap insecure ip it ldap linux local mail missing
  netbios network nfs no non not open operating os outdated path pop3 possible rdp remote report reporting rpc security service smb
  smtp snmp sql ssh ssl system tcp telnet terminal test the this tls udp unix unprotected version vulnerable weak windows
  beast breach crime drown freak heartbleed logjam poodle sweet32`);

const PREFIX =
  /^(?:\[[^\]]{1,30}\] |(?:SSL\/TLS|EOL\/Obsolete[\w ]{0,20}): |Unsupported |(?!CVE)[A-Z]{3,6}-\d[\d-]{3,12} ?: )/i;
/** A device's system is upgraded whole, and titles go on to name the feature that has the flaw. */
const DEVICE_SYSTEM =
  /^(?:Cisco (?:IOS|NX-OS|ASA|Adaptive Security Appliance)|(?:Juniper )?Junos(?! Space)|(?:Palo Alto Networks )?PAN-OS)\b/;
/** After these, what came before is surely the product's whole name. */
const END_OF_NAME =
  /^(?:[<('"]|v?\d+(?:$|[.,x])|mod_|(?:-|based|multiple|prior|before|versions?|unsupported|seol|end|eol|updates?|detected)$)/i;
/** These describe a flaw, so the name ended somewhere before them. */
const FLAW_WORD =
  /\b(?:vulnerab\w+|rce|xss|dos|execution|injection|overflow|bypass|disclosure|leak|default|credentials|password|login|denial|traversal|escalation|scripting|remote|weak\w*|exposure)\b/i;
const MAX_NAME_WORDS = 4;
/** They are upgraded apart from the product that they extend. */
const ADD_ON = /\b(?:plugins?|themes?|extensions?|add-?ons?)\b/i;

/** Equal for the spellings of one product. Null for words that name none. */
export const productKeyOf = memoize((name: string): string | null => {
  // "ESX / ESXi" is a product's old name and its new one.
  const all = name
    .toLowerCase()
    .replace(/\b(\w{1,20}) ?\/ ?(?=\1)/, '')
    .split(/[\s_]+/);
  const [first = '', ...rest] = all;
  const hasVendor = VENDORS.has(first);
  const own = (hasVendor ? rest : all).filter((word) => !FILLERS.has(word));
  if (own.length === 0) return first === 'apache' ? first : null;
  const lead = own[0] ?? '';
  return NOT_PRODUCTS.has(lead) || /^(?:ssl|tls)(?:v?\d|\/)|^(?:cve-|ms\d\d-|kb\d)/.test(lead)
    ? null
    : own.join(' ');
});

export interface TitleProduct {
  name: string;
  /** The title shows where the name ends. Otherwise only its first word is taken. */
  isWhole: boolean;
}

/** Scanners start a title with the product. */
export function productInTitle(title: string): TitleProduct | null {
  const named = /^CVE-[\d-]+ in (.+)/.exec(title)?.[1];
  if (named) return productKeyOf(named) ? { name: named, isWhole: true } : null;
  const system = DEVICE_SYSTEM.exec(title)?.[0];
  if (system) return { name: system, isWhole: true };
  const all = title.replace(PREFIX, '').split(' ', 12);
  const end = all.findIndex((word, at) => (at > 0 || /^multiple$/i.test(word)) && END_OF_NAME.test(word));
  if (end === 0) return null;
  const whole = all
    .slice(0, end)
    .join(' ')
    .replace(/ Security$/i, '');
  const isName = end > 0 && end <= mostWords(whole, all[end] ?? '') && !FLAW_WORD.test(whole);
  if (isName && !ADD_ON.test(title.replace(whole, '')))
    return productKeyOf(whole) ? { name: whole, isWhole: true } : null;

  const [first = '', second = '', third = ''] = all;
  // An abbreviation is mostly a family: "Oracle VM VirtualBox".
  const afterVendor = /^[A-Z]{2}$/.test(second) ? `${second} ${third}` : second;
  if (ADD_ON.test(title) || /^microsoft$/i.test(first)) return null;
  const name = VENDORS.has(first.toLowerCase())
    ? `${first} ${afterVendor.replace(/,$/, '')}`
    : first.replace(/^([A-Z]{3,})-.*|:$/, '$1');
  return productKeyOf(name) ? { name: name.replace(/ (?:HTTP|Web)$/i, ''), isWhole: false } : null;
}

/** Before a mere punctuation mark, a longer name is more likely a product with a part of it. */
function mostWords(name: string, next: string): number {
  if (ADD_ON.test(name)) return 2 * MAX_NAME_WORDS;
  if (!/^[-('"]/.test(next)) return MAX_NAME_WORDS;
  return hasVendorName(name) ? 3 : 1;
}

/** `cpe:/a:apache:http_server:2.4.7` is "apache http server". */
export function productOfCpe(cpe: string): string | null {
  const [, vendor = '', product] = /^cpe:(?:\/|2\.3:)a:([^:]+):([^:]+)/.exec(cpe) ?? [];
  if (!product) return null;
  const name = `${VENDORS.has(vendor) && vendor !== product ? `${vendor} ` : ''}${product}`.replaceAll(
    '_',
    ' ',
  );
  return productKeyOf(name) ? name : null;
}

export function hasVendorName(name: string): boolean {
  return VENDORS.has(name.toLowerCase().split(' ')[0] ?? '');
}

export function namesSystem(text: string): boolean {
  return /\b(?:operating system|OS|Linux|Unix|Windows|Ubuntu|CentOS|FreeBSD)\b/i.test(text);
}
