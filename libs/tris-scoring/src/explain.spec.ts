import { explain } from './explain';
import { headline } from './headline';
import type { AssetContext, Signals } from './types';

const asOf = '2026-08-21';
const cveId = 'CVE-2012-0001';
const listed: Partial<Signals> = {
  cveId,
  cvss: { score: 9.8 },
  kev: { dateAdded: '2022-03-25' },
  epss: { score: 0.94, day: '2026-08-16' },
  exploit: { maturity: 'weaponised', source: 'Metasploit' },
};

describe('explain', () => {
  it('gives the deciding facts with their dates', () => {
    expect(explain({ asOf, ...listed, actors: ['A', 'B', 'C'], ransomware: true })).toBe(
      "CVE-2012-0001 has been in CISA's Known Exploited Vulnerabilities (KEV) catalog since 2022-03-25, " +
        'and has a 30-day chance of exploitation of 94% (EPSS of 2026-08-16). Its CVSS score is 9.8; ' +
        'a weaponised exploit is public (Metasploit); it has been used by A, B and C, and in ransomware campaigns.',
    );
  });

  it.each<[string, Partial<Signals>, AssetContext, string]>([
    ['a missing EPSS', { cveId, cvss: { score: 9.8 } }, {}, 'has no EPSS score'],
    ['many actors briefly', { actors: [...'ABCDEFGHIJKL'] }, {}, 'used by A, B and 10 other actors.'],
    ['ransomware alone', { actors: [], ransomware: true }, {}, 'it has been used in ransomware campaigns.'],
    [
      'what is derived',
      { wormable: true, chainRole: 'entry' },
      {},
      'it appears wormable and able to open an attack chain (derived from its record, not observed).',
    ],
    ['a missing CVSS', { cveId }, {}, 'no CVSS score, so 7.5 is assumed'],
    [
      'the stand-in rating',
      { cveId, scanner: { severity: 'high' } },
      {},
      "scanner's rating of high stands in",
    ],
    ['a missing CVE', { scanner: { severity: 'info' } }, {}, 'This finding names no CVE'],
    ['a rejection', { cveId, rejected: true }, {}, 'CVE-2012-0001 was rejected'],
    [
      'a known age',
      { cveId, epss: { score: 0.1 }, publishedOn: '2012-05-11' },
      {},
      'less because of its age (published 2012-05-11)',
    ],
    [
      'an estimated age, without a date',
      { cveId, epss: { score: 0.1 } },
      {},
      '(going by the year 2012 in its id)',
    ],
    [
      'a rise',
      { cveId, epss: { score: 0.4 }, earlierEpss: { score: 0.00043, day: '2026-08-14' } },
      {},
      'up from 0.04% on 2026-08-14',
    ],
    ['a forecast as short of certain', { cveId, epss: { score: 0.99999 } }, {}, '>99.9%'],
    [
      'what context did',
      { scanner: { severity: 'high' } },
      { internet_facing: true },
      '(internet-facing) raises the score from 50 to 62',
    ],
    ["KEV's floor", listed, { reachable: false }, 'a KEV entry never falls below ATTEND'],
  ])('states %s', (_name, signals, context, phrase) => {
    expect(explain({ asOf, ...signals }, context)).toContain(phrase);
  });
});

describe('headline', () => {
  it.each<[string, Partial<Signals>, AssetContext?]>([
    ['In KEV since 2022-03-25; EPSS 94%; CVSS 9.8', listed, {}],
    ['In KEV since 2022-03-25; not reachable', listed, { reachable: false }],
    ['EPSS 1.2%; CVSS 5.0', { cveId, epss: { score: 0.0123 }, cvss: { score: 5 } }, {}],
    ['CVSS 9.8; no EPSS', { cveId, cvss: { score: 9.8 } }, {}],
    ['Scanner rates it high; no intelligence', { cveId, scanner: { severity: 'high' } }, {}],
    ['Scanner rates it low; no CVE', { scanner: { severity: 'low' } }, {}],
    ['Rejected CVE', { cveId, rejected: true }, {}],
  ])('says "%s"', (text, signals, context) => {
    expect(headline({ asOf, ...signals }, context)).toBe(text);
  });
});
