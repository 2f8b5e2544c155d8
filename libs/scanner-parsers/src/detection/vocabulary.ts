import type { FlawCategory } from '@trisage/cve-model';

export interface CategoryTerms {
  category: FlawCategory;
  /** Found in a check's title or one-line summary. Each is a regular expression for whole words. */
  words: readonly string[];
  /** A text that also has one of these is about another kind of flaw. */
  unless?: string;
  /** Whole names of a scanner's plugin families or tags. */
  families: readonly string[];
  cwes: readonly number[];
}

/** The first row that fits a finding gives its category. */
export const CATEGORY_TERMS: readonly CategoryTerms[] = [
  {
    category: 'compromise',
    words: [
      'back ?door(?:ed|s)?|rootkit (?:detect|found|install)\\w*|trojan(?! source)|botnet|implant|crypto.?miner',
      '(?:web|bind|rogue|reverse) ?shell|(?:malware|worm|virus|ransomware) (?:detect|infect|found)\\w*',
      'malicious (?:process|package|code in)|infected (?:with|by)|(?:been|is) compromised|indicators? of compromise',
    ],
    unless: 'upload|bypass|scripting|xss|overflow|denial of service|could allow',
    families: ['backdoors', 'backdoors and trojan horses', 'malware', 'backdoor', 'webshell'],
    cwes: [506],
  },
  {
    category: 'credentials',
    words: [
      '(?:default|blank|empty|null|weak|guessable|well.known|common|factory) (?:[\\w/-]+ ){0,2}(?:passwords?(?! (?:polic|hash|stor|recover|reset|encrypt|complex|requir))|credentials?|log[io]ns?|community)',
      "default accounts?|un-?passworded|passwordless (?:account|login|root)|'\\w+' password|brute.?force logins?",
      "(?:no|without(?: an?)?|missing|not protected by(?: an?)?|(?:not|n't) (?:require|have)(?: an?)?) (?:password|authentication)(?! (?:polic|complex|expir))",
      'unauthenticated (?:[\\w-]+ ){0,2}(?:access|dashboard|console)|unprotected by password|authentication bypass|auth.?bypass|trust authentication',
    ],
    families: [
      'default accounts',
      'default unix accounts',
      'brute force attacks',
      'brute force attack',
      'default-login',
      'unauth',
      'auth-bypass',
    ],
    cwes: [258, 306, 1391, 1392, 1393],
  },
  {
    category: 'code_execution',
    words: [
      '(?:code|commands?) execution|rce|execut\\w+ (?:of )?(?:arbitrary |remote |shell |system |os ){0,2}(?:code|commands?)',
      '(?<!plaintext |plaintext arbitrary |client.side )(?:command|code|template|expression language|ognl|ssi|server.side include) injection',
      'remote file inclu\\w+|rfi|(?:unsafe|insecure|java|object) deseriali[sz]ation|(?:arbitrary|unrestricted) file upload',
    ],
    families: ['gain a shell remotely', 'gain root remotely', 'rce', 'ssti', 'cmdi', 'deserialization'],
    cwes: [77, 78, 94, 95, 502, 917, 1336],
  },
  {
    category: 'injection',
    words: [
      '(?<!client.side )(?:sql|nosql|mongodb|ldap|xpath|xslt) injections?|sqli|xxe|xml external entit\\w+',
      '(?:path|directory) traversal|local file inclu\\w+|lfi|arbitrary file (?:read|access|download|disclosure)',
    ],
    families: ['sqli', 'lfi', 'xxe', 'traversal'],
    cwes: [22, 89, 90, 611, 643, 943],
  },
  {
    category: 'secret',
    words: [
      '(?:exposed|leaked|hard.?coded) (?:secrets?|tokens?|(?:api|private|access) keys?|credentials?|passwords?)',
      '(?:secrets?|(?:api|private|access) keys?|credentials?) (?:disclos|expos|leak)\\w+',
    ],
    families: [],
    cwes: [259, 321, 798],
  },
  {
    category: 'end_of_life',
    words: [
      'end.of.(?:life|support)|s?eol|no longer (?:supported|maintained)|obsolete (?:software|operating system)|unsupported$',
      'unsupported (?:[\\w/.-]+ ){0,3}(?:versions?|operating system|os|installation|software|server|detection)',
    ],
    families: ['eol'],
    cwes: [],
  },
  {
    category: 'hygiene',
    words: [
      // TLS and SSH settings
      'ciphers?(?: ?suites?)?|rc4|3des|cbc|sweet32|poodle|beast|freak|logjam|drown|lucky ?(?:13|thirteen)|terrapin|renegotiation|forward secrecy',
      '(?:crime|breach) (?:attack|vulnerability)|(?:ssl|tls|https?) compression|ssl scanner|ssl server allows|diffie.hellman|dh (?:group|param\\w*)',
      '(?:ssl|tls)(?: ?v?| version | protocol version )[1-3](?:\\.\\d)?|(?:deprecated|weak|insecure|obsolete) (?:ssl|tls|ssh)',
      '(?:weak|deprecated|insecure|sha-?1|md5) (?:[\\w()/-]+ ){0,3}(?:algorithms?|encryption|hash\\w*|macs?|keys?)|key (?:size|length|too small)|encryption level|ssh protocol version 1',
      // Certificates
      '(?:ssl|tls|x\\.?509):? (?:[\\w/-]+ )?certificates?(?! validation)|self.signed|(?:expired|untrusted|mismatched|revoked) (?:\\w+ )?certificates?|certificate (?:expir\\w+|chain|signed|authorit\\w+)',
      // What a host tells about itself
      'time ?stamps?|banners?|uptime|traceroute|record route|address mask|netmask|ip identification|sequence numbers?|fingerprinting vulnerability',
      'netbios names?|etag|(?:internal|private) ip|email address(?:es)?|version (?:disclos\\w+|information|numbers?)|which version|robots\\.txt',
      // Headers, cookies and methods
      'http trace|trace ?(?:/ ?track|methods?|xss)|track methods?|cross.site tracing|debugging methods|options method',
      '(?:security|interesting|missing|response) (?:http )?headers?(?! injection)|headers? (?:is )?(?:missing|not (?:set|detected))|hsts|strict.transport.security',
      'csp|content.security.policy|x-frame-options|x-content-type-options|clickjacking|frameable|content sniffing|xss.protection|scripting filter',
      '(?:referrer|permissions|feature).policy|cache.control|cacheable|charset|autocomplet\\w+|httponly|samesite|secure.? (?:flag|attribute)',
    ],
    unless: 'overflow|corruption|use.after.free|escalation|heartbleed|cross.site scripting(?! filter)',
    families: [],
    cwes: [614, 693, 1004, 1021, 1275],
  },
];

/** Packages that hold only the kernel's C headers. They carry the kernel's CVEs, but none of its code runs from them. */
export const KERNEL_HEADER_PACKAGES = /^(?:linux-libc-dev|(?:linux|kernel)[\w.-]{0,20}-headers)(?:-|$)/;

/** A title that is about a product's version, whatever attack it also names. */
export const VERSION_TITLE =
  /(?:<=?|prior to|before|smaller than|older than) ?(?:v?(?:\d+\.|\d{6})|build \d)|\bversion check\b/i;

/** A title that is about a vendor's update or a distribution's advisory. */
export const UPDATE_TITLE =
  /\b(?:security|patch|cumulative) updates?\b|^[^:]{3,80} : .*\([A-Z]{2,}[\w-]*-\d/i;

/** How a check says that it only compared versions. */
export const SAYS_VERSION_CHECK =
  /self-reported version|(?:has not|did not) test(?:ed)? for|according to its (?:banner|version)|based (?:solely |only )?on (?:its|the) (?:banner|version)|(?:installed|reported|fixed) (?:version|build|release) {0,20}:|version source ?:/i;

/** How a check says that it read files, packages or the registry on the host. */
export const SAYS_READ_ON_HOST =
  /\bHK(?:LM|EY_)|%(?:windir|systemroot|programfiles)|\.(?:dll|exe|sys)\b.{0,20}\bversion\b|\bKB\d+ is not installed|required version|package installed|vulnerable package/i;

/** How a check says that it got in. */
export const SAYS_GOT_IN =
  /\buid=\d+\(|\broot:[x*]?:0:0|nt authority\\system|\blogged in (?:using|with|as)|(?:was|is) (?:possible|able) to (?:log ?in|execute|run|exploit|gain|authenticate|connect to the \w+ server with)|does not have a password|nessus executed/i;

/** Output that shows a way in by itself, whatever the check is called. */
export const SHOWN_WAYS_IN: readonly (readonly [FlawCategory, RegExp])[] = [
  ['code_execution', /\buid=\d+\(\w+\) gid=/],
  ['injection', /\broot:[x*]?:0:0:/],
  ['credentials', /\b(?:allow(?:s|ing)|possible to|able to) [\w ]{1,40} without a password/i],
];

/** A title that shows that the check tried the attack. A password can be learnt in no other way. */
export const SAYS_PROBED =
  /\b(?:active|direct|remote|uncredentialed|unauthenticated) (?:check|detection)\b|passworded|(?:default|blank|empty|weak|common|') ?(?:[\w/-]+ ){0,2}(?:password|credential|log[io]n|community)|brute.?force/i;

/** The families in which Nessus and OpenVAS keep their checks for missing updates. */
export const LOCAL_FAMILY = /Local Security Checks|Microsoft Bulletins/;
