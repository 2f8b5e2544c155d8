import { attackerScore } from './attacker-score';
import { score } from './score';
import type { Signals } from './types';

const asOf = '2026-08-21';
const cveId = 'CVE-2026-0001';

describe('score', () => {
  it('gives the worked example of docs/tris.md', () => {
    const signals: Signals = {
      asOf,
      cveId,
      publishedOn: '2025-08-01',
      cvss: { score: 8.8 },
      epss: { score: 0.02 },
      exploit: { maturity: 'poc', source: 'Exploit-DB' },
    };
    expect(score(signals)).toMatchObject({ score: 56, band: 'TRACK', exact: expect.closeTo(55.56, 2) });
    expect(score(signals, { internet_facing: true, business_impact: 'critical' })).toEqual({
      score: 72,
      exact: expect.closeTo(72.23, 2),
      band: 'ATTEND',
      layers: {
        intrinsic: 23,
        threat: 21,
        temporal: 9,
        validation: 3,
        intelligence: 0,
        exposure: 11,
        business: 5,
      },
    });
  });

  it('ranks a likely catastrophe over a likely nuisance and an improbable catastrophe', () => {
    const bandFor = (cvss: number, epss: number) =>
      score({ asOf, cveId: 'CVE-2024-0001', cvss: { score: cvss }, epss: { score: epss } }).band;
    expect([bandFor(9.8, 0.99), bandFor(3, 0.99), bandFor(9.8, 0.0005)]).toEqual(['ACT', 'TRACK', 'MONITOR']);
  });

  it.each([
    ['critical', 65, 65, 'ATTEND'],
    ['high', 50, 50, 'TRACK'],
    ['medium', 31, 31, 'MONITOR'],
    ['low', 14, 14, 'MONITOR'],
    ['info', 0, 8, 'MONITOR'],
  ] as const)('scores a %s finding without intelligence', (severity, withoutCve, withCve, band) => {
    expect(score({ asOf, scanner: { severity } })).toMatchObject({ score: withoutCve, band });
    expect(score({ asOf, cveId: 'CVE-2001-0001', scanner: { severity } })).toMatchObject({
      score: withCve,
      band,
    });
  });

  it('lets context take a critical finding with no CVE to ACT', () => {
    const context = { internet_facing: true, asset_criticality: 'critical' } as const;
    expect(score({ asOf, scanner: { severity: 'critical' } }, context).band).toBe('ACT');
  });

  it("credits KEV's floor to the threat layer", () => {
    expect(score({ asOf, cveId, cvss: { score: 0 }, kev: { dateAdded: '2022-01-01' } }).layers).toEqual({
      intrinsic: 8,
      threat: 72,
      temporal: 0,
      validation: 0,
      intelligence: 0,
      exposure: 0,
      business: 0,
    });
  });

  it('takes the cap outside KEV from the layer that passes it', () => {
    const { layers } = score({
      asOf,
      cvss: { score: 10 },
      epss: { score: 1 },
      exploit: { maturity: 'template', source: 'Nuclei' },
      ransomware: true,
    });
    expect(layers).toMatchObject({ intrinsic: 25, threat: 59, validation: 5, intelligence: 1 });
  });
});

describe('attackerScore', () => {
  it.each([
    [0, 0, 0, 0],
    [20, 5, 5, 40],
    [70, 7, 13, 100],
  ])('scales %d + %d + %d to %d', (threat, validation, intelligence, scaled) => {
    expect(
      attackerScore({
        intrinsic: 25,
        threat,
        temporal: -9,
        validation,
        intelligence,
        exposure: 9,
        business: 9,
      }),
    ).toBe(scaled);
  });
});
