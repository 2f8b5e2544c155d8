import { grypeReport, trivyReport } from '@trisage/testing';
import fc from 'fast-check';
import { Readable } from 'node:stream';
import { inferDetection, readReport } from '../index';
import { categoryOf } from './category';

const described = (title, more = {}) => ({
  rule: '1',
  kind: 'vulnerability',
  title,
  severity: 'high',
  cveIds: [],
  aliases: [],
  cweIds: [],
  package: null,
  ...more,
});
const detectionIn = async (text) =>
  (await readReport(Readable.from([Buffer.from(text)]))).findings[0].detection;

it.each([
  ['Acme FTP Backdoor Detection', 'compromise'],
  ['PHP Web Shell Found', 'compromise'],
  ['Acme Malware Protection Engine Remote Code Execution', 'code_execution'],
  ['Trojan Source Characters Accepted', null],
  ['Acme Router Default Admin Credentials', 'credentials'],
  ['Acme Cache Unprotected by Password', 'credentials'],
  ['Acme Store Without Authentication', 'credentials'],
  ['Cipher Zero Authentication Bypass', 'credentials'],
  ['Acme Tools < 12.2.5 Authentication Bypass', null],
  ['Weak Password Policy', null],
  ['Login Form Sends Cleartext Credentials', null],
  ['Acme Server Default Files', null],
  ['OS command injection', 'code_execution'],
  ['Mail STARTTLS Plaintext Command Injection', null],
  ['Blind SQL Injection', 'injection'],
  ['Client-side SQL injection', null],
  ['Stored cross-site scripting', null],
  ['Private key disclosed', 'secret'],
  ['Acme OS Unsupported Version Detection', 'end_of_life'],
  ['TLS 1.0 Offered', 'hygiene'],
  ['SSH Weak Host Key Algorithms', 'hygiene'],
  ['Diffie-Hellman Modulus <= 1024 Bits', 'hygiene'],
  ['HSTS Missing', 'hygiene'],
  ['Acme TLS 1.0.1 < 1.0.1j Multiple Vulnerabilities (POODLE)', null],
  ['Acme Linux 7 : openssl (ACSA-2016:1940) (SWEET32)', null],
  ['Acme SSL VPN Remote Code Execution', 'code_execution'],
  ['Stack trace reveals memory', null],
  ['Acme Portal Web Shell Upload', null],
  ['Acme Antivirus Trojan Detection Bypass', null],
  ['Acme Mail Banner Buffer Overflow', null],
  ['Banner Plugin Cross-Site Scripting', null],
  ['Mail STARTTLS Plaintext Arbitrary Command Injection', null],
  ['Unauthenticated Acme Dashboard', 'credentials'],
  ['Acme XML Parser Unsupported', 'end_of_life'],
])('takes "%s" for %s', (title, category) => {
  expect(categoryOf(described(title), {})).toBe(category);
});

it('believes a summary, a family or a CWE only of a severe finding', () => {
  const hints = [
    { summary: 'It is possible to execute code on the host.' },
    { families: ['Gain a shell remotely'] },
  ];
  for (const hint of hints) {
    expect(categoryOf(described('Acme flaw'), hint)).toBe('code_execution');
    expect(categoryOf(described('Acme flaw', { severity: 'medium' }), hint)).toBeNull();
  }
  expect(categoryOf(described('Acme flaw', { cweIds: ['CWE-89'] }), {})).toBe('injection');
  expect(categoryOf(described('Acme flaws', { cweIds: ['CWE-89'], cveIds: ['a', 'b'] }), {})).toBeNull();
});

it.each([
  ['linux-libc-dev', 'CVE-2020-0001', 'kernel_headers'],
  ['kernel-headers', 'CVE-2020-0001', 'kernel_headers'],
  ['linux-image-generic', 'CVE-2020-0001', null],
  ['left-padd', 'MAL-2025-1', 'compromise'],
])("judges the package %s by its name and %s, not by the advisory's title", (name, rule, category) => {
  expect(categoryOf(described('Remote code execution', { rule, package: { name } }), {})).toBe(category);
});

const nessus = (title, body, family = 'Misc.') =>
  `<NessusClientData_v2><Report><ReportHost name="a"><ReportItem port="1" severity="3" pluginID="1" pluginName="${title}" pluginFamily="${family}">${body}</ReportItem></ReportHost></Report></NessusClientData_v2>`;
const openvas = (title, quality) =>
  `<report><scan_start/><results><result><host>192.0.2.1</host><nvt oid="1"><name>${title}</name><solution type="WillNotFix"/></nvt><threat>High</threat><qod><value>${quality}</value></qod></result></results></report>`;
const qualys = (type) => `IP,QID,Title,Type,Severity\n192.0.2.1,1,Acme Remote Code Execution,${type},4\n`;
const trivy = (more) => {
  const report = JSON.parse(trivyReport(null, 'shop:1', [{ id: 'CVE-2020-0001', severity: 'LOW' }]));
  Object.assign(report.Results[0].Vulnerabilities[0], more);
  return JSON.stringify(report);
};
const osv = (ecosystem, urgency) =>
  JSON.stringify({
    results: [
      {
        source: {},
        packages: [
          {
            package: { name: 'tar', version: '1', ecosystem },
            vulnerabilities: [
              {
                id: 'CVE-2020-0001',
                affected: [{ package: { name: 'tar', ecosystem }, ecosystem_specific: { urgency } }],
              },
            ],
          },
        ],
      },
    ],
  });
const REMOTE = '<plugin_type>remote</plugin_type>';
const rce = { category: 'code_execution' };

it.each([
  ['a Nessus probe', nessus('Acme RCE', REMOTE), { ...rce, method: 'probed' }],
  [
    'a shell in its output',
    nessus('Acme RCE', '<plugin_output>uid=0(root)</plugin_output>'),
    { ...rce, method: 'exploited' },
  ],
  [
    'its own word',
    nessus('Acme RCE', '<exploited_by_nessus>true</exploited_by_nessus>'),
    { ...rce, method: 'exploited' },
  ],
  [
    'a version in its output',
    nessus('Acme RCE', `${REMOTE}<plugin_output>Installed version : 1</plugin_output>`),
    { ...rce, method: 'banner' },
  ],
  [
    'a build in its output',
    nessus('Acme RCE', `${REMOTE}<plugin_output>Installed build  : 81</plugin_output>`),
    { ...rce, method: 'banner' },
  ],
  ['a build in its title', nessus('Acme &lt; Build 911 RCE', REMOTE), { ...rce, method: 'banner' }],
  [
    'a shell that the title does not name',
    nessus('Acme Service', '<plugin_output>uid=0(root) gid=0(root)</plugin_output>'),
    { ...rce, method: 'exploited' },
  ],
  [
    "the scanner's own account, in a local check",
    nessus('Acme', '<plugin_type>local</plugin_type><plugin_output>uid=0(root) gid=0(root)</plugin_output>'),
    { method: 'local' },
  ],
  [
    'a service that asks for no password',
    nessus('Acme Cleartext', '<plugin_output>It allows connections without a password.</plugin_output>'),
    { category: 'credentials', method: 'probed' },
  ],
  [
    'a built-in password that worked',
    nessus('Acme Hard-coded Password', '<plugin_output>It was possible to log in.</plugin_output>'),
    { category: 'credentials', method: 'exploited' },
  ],
  [
    'a missing update for a bypass',
    nessus(
      'Acme Authentication Bypass',
      '<plugin_type>local</plugin_type><plugin_output>Fixed version : 2</plugin_output>',
    ),
    { method: 'local' },
  ],
  [
    'a tested bypass with a version in its title',
    openvas('Acme &lt; 2.1 Authentication Bypass', 99),
    { category: 'credentials', method: 'probed', confidence: 'certain', fixState: 'will_not_fix' },
  ],
  ['its local families', nessus('Acme RCE', '', 'Acme Local Security Checks'), { ...rce, method: 'local' }],
  [
    'a default account',
    nessus('Acme', '<default_account>true</default_account>'),
    { category: 'credentials', method: 'exploited' },
  ],
  [
    'an unsupported product',
    nessus('Acme', '<unsupported_by_vendor>true</unsupported_by_vendor>'),
    { category: 'end_of_life' },
  ],
  [
    'an audit',
    nessus('Audit', '<compliance-check-name>No empty passwords</compliance-check-name>'),
    { method: 'source' },
  ],
  [
    "Tenable's CSV",
    'Plugin ID,Host,Risk,Name,Exploited by Nessus\n1,a,High,Acme RCE,true\n',
    { ...rce, method: 'exploited' },
  ],
  [
    'an active OpenVAS check',
    openvas('Acme RCE', 99),
    { ...rce, method: 'probed', confidence: 'certain', fixState: 'will_not_fix' },
  ],
  [
    'an unreliable banner',
    openvas('Acme RCE', 30),
    { ...rce, method: 'banner', confidence: 'tentative', fixState: 'will_not_fix' },
  ],
  ['a confirmed Qualys detection', qualys('Vuln'), { ...rce, confidence: 'firm' }],
  ['a potential one', qualys('Practice'), { ...rce, method: 'banner', confidence: 'tentative' }],
  [
    "Burp, whatever the site's parameter is called",
    '<issues burpVersion="1"><issue><type>1</type><name>Open redirection</name><host>http://a</host><location>/ [backdoor parameter]</location><severity>High</severity><confidence>Tentative</confidence></issue></issues>',
    { method: 'probed', confidence: 'tentative' },
  ],
  [
    "Nuclei's tags",
    JSON.stringify({
      'template-id': 'acme',
      host: 'http://a',
      'matched-at': 'http://a/',
      info: { name: 'Acme', severity: 'high', tags: ['default-login'] },
    }),
    { category: 'credentials', method: 'probed' },
  ],
  [
    "Debian's rating in Trivy",
    trivy({ SeveritySource: 'debian', Status: 'fix_deferred' }),
    { method: 'local', distroRating: 'low', fixState: 'deferred' },
  ],
  ["NVD's, which is no distribution's", trivy({ SeveritySource: 'nvd' }), { method: 'local' }],
  [
    "Grype's negligible",
    grypeReport('2026-01-01', 'shop:1', [{ id: 'CVE-2020-0001', severity: 'Negligible' }]),
    { method: 'local', distroRating: 'negligible', fixState: 'not_fixed' },
  ],
  [
    "Debian's urgency in OSV",
    osv('Debian:12', 'unimportant'),
    { method: 'local', distroRating: 'negligible' },
  ],
])('reads %s', async (_name, report, detection) => {
  expect(await detectionIn(report)).toEqual(detection);
});

it('infers what it can of a finding that was stored without its detection', () => {
  const stored = { ...described('SQL injection'), needsCredentials: null, installedVersion: null };
  expect(inferDetection(stored, ['burp'])).toEqual({ category: 'injection', method: 'probed' });
  expect(inferDetection(stored, ['sarif'])).toEqual({ category: 'injection', method: 'source' });
  expect(inferDetection({ ...stored, installedVersion: '1.0' }, ['nessus']).method).toBe('banner');
});

it('tells a category whatever the letter case, and whatever product the title names', () => {
  const products = fc.stringMatching(/^[QXZ][qxz]{2,8}$/);
  fc.assert(
    fc.property(products, fc.mixedCase(fc.constant('default credentials')), (product, words) => {
      expect(categoryOf(described(`${product} ${words}`), {})).toBe('credentials');
    }),
    { seed: 1 },
  );
});
