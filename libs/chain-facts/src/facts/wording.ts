import type { CveRecord, KevEntry } from '@trisage/cve-model';

/** Descriptions state the flaw first; the rest is version lists and stack traces. */
const READ_LENGTH = 1200;

/** What a chain achieves is not what this CVE grants. */
const OTHER_STEP = /\b(?:chain(?:ed|able)?|conjunction|combined) with cve-[^.]{0,200}/g;

/** Matches any phrase from the start of a word. Phrases have bounded gaps only, so matching is linear. */
function anyOf(...phrases: string[]): RegExp {
  return new RegExp(`\\b(?:${phrases.join('|')})`);
}

export const SAYS = {
  codeExec: anyOf(
    '(?:code|command)s? execution|rce\\b|(?:command|code|ognl|template) injection',
    '(?:execut(?:e|es|ing|ion of)|run|running|inject) (?:(?!sql|script|javascript|js |html|web)[a-z-]{1,14} ){0,4}(?:code|commands?|programs)\\b',
  ),
  highPriv: anyOf(
    'privileges? (?:escalation|elevation)|(?:escalat|elevat)[a-z]{1,4} (?:[a-z]{1,8} ){0,2}privilege',
    '(?:gain|obtain)[a-z]{0,3} (?:[a-z]{1,10} )?(?:privileges|root\\b|admin|superuser)',
    'as (?:the )?(?:root|system)\\b|(?:code|commands?|execution) with (?:root|system|kernel|admin)',
  ),
  authBypass: anyOf(
    '(?:authentication|auth|login) bypass|bypass(?:es|ing)? (?:[a-z]{1,10} ){0,2}(?:authentication|login)',
    '(?:missing|improper) authentication|account takeover',
  ),
  credentials: anyOf(
    '(?:hard-?coded|default) (?:[a-z]{1,10} )?(?:credential|password)|(?:credential|password|hash)s? (?:disclosure|leak|exposure)',
    '(?:obtain|read|steal|leak|disclos|expos|retriev|extract|recover|discover)[a-z]{0,3} (?:[a-z-]{1,14} ){0,4}(?:credentials|passwords?|private keys?|session (?:tokens?|ids?))\\b(?!-| protected| reset)',
  ),
  internalAccess: anyOf('ssrf\\b|server.side request forgery'),
  fileWrite: anyOf(
    '(?:write|overwrite|create|upload) (?:to )?arbitrary files?|(?:arbitrary|unrestricted) file (?:write|overwrite|upload|creation)',
  ),
  disclosure: anyOf('information (?:disclosure|leak)|(?:obtain|disclose) sensitive|read arbitrary'),
  dos: anyOf('denial.of.service'),
  /** Flaws whose worst impact is on the application's data or its users' browsers. */
  dataFlaw: anyOf('sql injection|xss\\b|csrf\\b|cross.site|xxe\\b|xml external'),
  scripting: anyOf('xss\\b|cross.site scripting'),
  noLogin: anyOf('unauthenticated|without (?:any )?authenticat|pre-?auth'),
  login: anyOf(
    'authenticated|authorized (?:attacker|user)|logged.in|valid (?:[a-z]{1,14} )?credentials|post-?auth',
  ),
  remoteAttacker: anyOf('remote attacker'),
  local: anyOf('local (?:users?|attackers?|privilege)'),
  physical: anyOf('physical(?:ly proximate| access)'),
  userAction: anyOf(
    'user.assisted|xss\\b|csrf\\b|cross.site|(?:convinc|entic|trick|persuad)(?:e|es|s|ing)? (?:a|an|the) ',
    '(?:crafted|malicious|malformed) (?:[a-z0-9.]{1,12} ){0,2}(?:web ?site|web ?page|web content|html|document|image|font|movie|pdf|swf|playlist|spreadsheet|attachment)',
  ),
  client: anyOf(
    'internet explorer|firefox|thunderbird|chrom(?:e|ium)\\b|safari|webkit|browser|activex|flash player|acrobat|adobe reader',
    'microsoft (?:office|word|excel|powerpoint|outlook|edge)|quicktime|media player|applets?\\b|java (?:se|runtime)\\b',
    '(?:remote|malicious|rogue) (?:[a-z0-9]{1,8} )?servers?\\b|man.in.the.middle|(?:crafted|malformed|malicious) (?:[a-z0-9.]{1,12} ){0,2}files?\\b',
  ),
  service: anyOf(
    '(?:smb(?:v[123])?|rdp|rpc|dcerpc|dcom|msmq|lsass|netbios|telnetd|sshd|ftpd|snmp|nfs|ikev?[12]?|wins|pgm|t3|iiop|rmi|sctp|l2tp|pptp|slp|openslp)\\b',
    'server message block|remote desktop (?:services|protocol|gateway)|remote procedure call|message queuing|tcp/ip|http\\.sys|http protocol stack',
    'network file system|samba\\b|exim\\b|sendmail\\b|daemon\\b|(?:server|workstation|messenger|spooler) service',
    '(?:dns|dhcp|ftp|tftp|smtp|imap|pop3|ssh|telnet) (?:server|service)|ldap service|(?:tcp|udp) port|(?:crafted|malformed) (?:[a-z0-9]{1,8} ){0,2}packets?\\b',
  ),
  webApplication: anyOf(
    'php\\b|cgi\\b|aspx?\\b|jsp\\b|wordpress|plugin|goform|web.(?:based|interface|application|ui|management)|https? (?:get |post )?request',
  ),
  worm: /(?<!not |non-)\bwormable\b|\b(?:exploited|used) (?:in the wild )?by [^.]{0,40}\bworms?\b/,
} as const;

/** Everything that the sources say in words, in lower case. */
export function wordingOf({ title, description }: CveRecord, kev: KevEntry | null): string {
  return [title, description, kev?.name, kev?.description]
    .map((part) => part?.slice(0, READ_LENGTH) ?? '')
    .join(' . ')
    .toLowerCase()
    .replace(OTHER_STEP, '');
}
