import { explain, headline, score } from './index';

const asOf = '2026-08-21';
const finding = (severity, detection, more = {}) => ({ asOf, scanner: { severity }, detection, ...more });

it.each([
  ['a backdoor', 'high', { category: 'compromise', method: 'probed' }, 93, 'treat it as compromised'],
  ['a backdoor by its banner', 'high', { category: 'compromise', method: 'banner' }, 63, 'did not confirm'],
  ['a password that worked', 'high', { category: 'credentials', method: 'exploited' }, 81, 'got in by it'],
  ['a tested injection', 'high', { category: 'injection', method: 'probed' }, 73, 'tested this asset'],
  [
    'a tentative one',
    'high',
    { category: 'injection', method: 'probed', confidence: 'tentative' },
    63,
    'suspects',
  ],
  ['one seen in source code', 'high', { category: 'injection', method: 'source' }, 50, 'by reading code'],
  [
    'tested code execution rated medium',
    'medium',
    { category: 'code_execution', method: 'probed' },
    69,
    'run code',
  ],
  [
    'code execution by a banner',
    'high',
    { category: 'code_execution', method: 'banner' },
    50,
    'did not test',
  ],
  [
    'a way in that the scanner rates low',
    'low',
    { category: 'injection', method: 'probed' },
    14,
    'rates it low',
  ],
  ['a secret', 'high', { category: 'secret', method: 'source' }, 61, 'found a secret'],
  ['an unsupported product', 'high', { category: 'end_of_life', method: 'banner' }, 57, 'no longer supports'],
  ['hygiene rated critical', 'critical', { category: 'hygiene', method: 'probed' }, 36, 'hardening'],
  ['an installed version', 'critical', { method: 'local' }, 49, 'rates it critical'],
  ['a version in a banner', 'critical', { method: 'banner' }, 55, 'rates it critical'],
])('scores %s', (_name, severity, detection, points, reason) => {
  expect(score(finding(severity, detection)).score).toBe(points);
  expect(explain(finding(severity, detection))).toContain(reason);
});

it('takes code execution that needs a foothold for no way in, unless it was tested', () => {
  const scanner = { severity: 'high', cvssVector: 'CVSS:3.1/AV:L/AC:L/PR:N/UI:R/S:U/C:H/I:H/A:H' };
  expect(score({ asOf, scanner, detection: { category: 'code_execution' } }).band).toBe('TRACK');
  expect(score(finding('high', { category: 'code_execution' })).band).toBe('ATTEND');
});

it('leads with what the scanner showed where that decides, and with KEV where it does not', () => {
  const old = finding(
    'high',
    { category: 'credentials', method: 'probed' },
    { cveId: 'CVE-2002-1809', epss: { score: 0.01 } },
  );
  expect(explain(old)).toMatch(
    /^The scanner tested this asset and found a way in with default or missing credentials\. CVE-2002-1809 /,
  );
  expect(headline(old)).toMatch(/^Default or missing credentials, confirmed/);
  expect(explain({ ...old, kev: { dateAdded: '2022-01-01' } })).toMatch(/^CVE-2002-1809 has been in CISA/);
});

it('does not take an unrated advisory for a minor one', () => {
  expect(score({ asOf, detection: { method: 'local', unrated: true } }).band).toBe('TRACK');
});

it('keeps a tested finding whose CVE was rejected, and drops a mere match of versions', () => {
  const rejected = { cveId: 'CVE-2020-0001', rejected: true };
  expect(score(finding('high', { method: 'probed' }, rejected)).score).toBe(50);
  expect(score(finding('high', { method: 'local' }, rejected)).score).toBe(0);
});
