import { addDays, CONFIDENCES, DETECTION_METHODS, DISTRO_RATINGS, FLAW_CATEGORIES } from '@trisage/cve-model';
import fc from 'fast-check';
import { bandOf, CONTEXT_FIELDS, explain, headline, score } from './index';
import type { AssetContext, Signals } from './types';

const RUNS = { seed: 1, numRuns: 400 };
const asOf = '2026-08-21';
const SEVERITIES = ['info', 'low', 'medium', 'high', 'critical'] as const;
const MATURITIES = ['poc', 'template', 'weaponised'] as const;

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { freq: 2 });
const daysAgo = (days: number) => addDays(asOf, -days);
const days = fc.oneof(fc.nat(400), fc.nat(10_000)).map(daysAgo);
const ratings = fc.nat(100).map((tenths) => tenths / 10);
const probabilities = fc.oneof(
  fc.nat(100).map((n) => n / 100),
  fc.nat(1000).map((n) => n / 100_000),
);
const kevEntries = fc.record({ dateAdded: days });

const detections = fc.record({
  category: maybe(fc.constantFrom(...FLAW_CATEGORIES)),
  method: maybe(fc.constantFrom(...DETECTION_METHODS)),
  confidence: maybe(fc.constantFrom(...CONFIDENCES)),
  distroRating: fc.oneof(fc.constant(null), maybe(fc.constantFrom(...DISTRO_RATINGS))),
});
const scanners = fc.record({ severity: fc.constantFrom(...SEVERITIES), cvssScore: maybe(ratings) });

const cveSignals: fc.Arbitrary<Signals> = fc.record({
  asOf: fc.constant(asOf),
  cveId: fc.option(fc.integer({ min: 1999, max: 2026 }).map((year) => `CVE-${year}-1234`)),
  publishedOn: maybe(days),
  cvss: maybe(fc.record({ score: ratings })),
  scanner: maybe(scanners),
  epss: fc.option(fc.record({ score: probabilities, day: maybe(days) })),
  earlierEpss: maybe(fc.record({ score: probabilities, day: days })),
  kev: fc.oneof({ arbitrary: fc.constant(null), weight: 3 }, { arbitrary: kevEntries, weight: 1 }),
  ssvcExploitation: maybe(fc.constantFrom('none', 'poc', 'active')),
  exploit: maybe(fc.record({ maturity: fc.constantFrom(...MATURITIES), source: fc.constant('Index') })),
  actors: maybe(fc.subarray([...'ABCDEFGH'])),
  ransomware: maybe(fc.boolean()),
  wormable: maybe(fc.boolean()),
  chainRole: maybe(fc.constantFrom('entry', 'escalation', 'other')),
});

const findingSignals = fc
  .tuple(cveSignals, scanners, detections)
  .map(([signals, scanner, detection]): Signals => ({ ...signals, scanner, detection }));
const anySignals = fc.oneof(cveSignals, findingSignals);

const anyContext: fc.Arbitrary<AssetContext> = fc.record(
  {
    internet_facing: fc.boolean(),
    reachable: fc.boolean(),
    compensating_controls: fc.boolean(),
    asset_criticality: fc.constantFrom(...CONTEXT_FIELDS.asset_criticality),
    business_impact: fc.constantFrom(...CONTEXT_FIELDS.business_impact),
    data_classification: fc.constantFrom(...CONTEXT_FIELDS.data_classification),
  },
  { requiredKeys: [] },
);

function always(check: (signals: Signals, context: AssetContext) => void, among = anySignals): void {
  fc.assert(fc.property(among, anyContext, check), RUNS);
}

function expectRising(values: number[]): void {
  expect(values).toEqual(values.toSorted((a, b) => a - b));
}

it('serves a banded whole score that its whole layers add up to', () => {
  always((signals, context) => {
    const result = score(signals, context);
    const points = Object.values(result.layers);
    expect(points.filter((value) => !Number.isInteger(value) || Object.is(value, -0))).toEqual([]);
    expect(points.reduce((sum, value) => sum + value)).toBe(result.score);
    expect(result).toMatchObject({ score: Math.round(result.exact), band: bandOf(result.score) });
    expectRising([0, result.exact, 100]);
  });
});

it('keeps context out of the baseline layers, and an empty context out of the score', () => {
  always((signals, context) => {
    const { layers } = score(signals);
    expect({ ...score(signals, context).layers, exposure: 0, business: 0 }).toEqual(layers);
    expect(score(signals, {})).toEqual(score(signals));
  });
});

it.each<[keyof Signals, unknown[]]>([
  ['cvss', [0, 3.9, 4, 6.9, 7, 9, 10].map((value) => ({ score: value }))],
  ['scanner', SEVERITIES.map((severity) => ({ severity }))],
  ['scanner', SEVERITIES.map((severity, rank) => ({ severity, cvssScore: 10 - rank * 2 }))],
  ['epss', [0, 0.0001, 0.004, 0.1, 0.38, 0.499, 0.5, 0.9, 1].map((value) => ({ score: value }))],
  ['epss', [null, { score: 1 }]],
  ['exploitedReports', [null, [], ...[1000, 0].map((age) => [{ source: 'ENISA', dateAdded: daysAgo(age) }])]],
  ['earlierEpss', [null, { score: 0.5, day: daysAgo(7) }, { score: 0, day: daysAgo(7) }]],
  ['publishedOn', [9000, 1080, 720, 719, 30, 0].map(daysAgo)],
  ['kev', [null, ...[1000, 365, 90, 0].map((age) => ({ dateAdded: daysAgo(age) }))]],
  ['ssvcExploitation', [null, 'none', 'poc', 'active']],
  ['exploit', [null, ...MATURITIES.map((maturity) => ({ maturity, source: 'Index' }))]],
  ['actors', [null, [], ['A'], ['A', 'B']]],
  ['ransomware', [false, null, true]],
  ['wormable', [false, null, true]],
  ['chainRole', [null, 'other', 'escalation', 'entry']],
])('never lowers a score for a worse %s', (signal, worsening) => {
  always((signals, context) =>
    expectRising(worsening.map((value) => score({ ...signals, [signal]: value }, context).exact)),
  );
});

it.each<[keyof AssetContext, readonly unknown[]]>([
  ['internet_facing', [false, undefined, true]],
  ['reachable', [false, undefined, true]],
  ['compensating_controls', [true, undefined, false]],
  ['asset_criticality', CONTEXT_FIELDS.asset_criticality],
  ['business_impact', CONTEXT_FIELDS.business_impact],
  ['data_classification', CONTEXT_FIELDS.data_classification],
])('never lowers a score for a worse %s', (field, worsening) => {
  always((signals, context) =>
    expectRising(worsening.map((value) => score(signals, { ...context, [field]: value }).exact)),
  );
});

it('lets likelihood count for more where the impact is greater', () => {
  always(({ cveId, publishedOn }) => {
    const exact = (cvss: number, epss: number) =>
      score({ asOf, cveId, publishedOn, cvss: { score: cvss }, epss: { score: epss } }).exact;
    expect(exact(9.8, 0.4) - exact(9.8, 0.001)).toBeGreaterThan(exact(3, 0.4) - exact(3, 0.001));
  });
});

it('ranks a likely catastrophe over a likely nuisance and an improbable catastrophe', () => {
  always((signals, context) => {
    const unlisted = { ...signals, kev: null, ssvcExploitation: null, scanner: null };
    const exact = (cvss: number, epss: number) =>
      score({ ...unlisted, cvss: { score: cvss }, epss: { score: epss } }, context).exact;
    expect(exact(9.8, 0.9)).toBeGreaterThan(Math.max(exact(3, 0.9), exact(9.8, 0.0005)));
  }, cveSignals);
});

it('spreads KEV entries over their band', () => {
  always((signals) => {
    const whole = (cvss: number) =>
      score({ ...signals, scanner: null, kev: { dateAdded: daysAgo(400) }, cvss: { score: cvss } }).score;
    expect(whole(9.8) - whole(4)).toBeGreaterThanOrEqual(5);
  }, cveSignals);
});

it('puts every KEV entry in ACT, short of 100, and no context takes it below ATTEND', () => {
  fc.assert(
    fc.property(anySignals, anyContext, kevEntries, fc.boolean(), (signals, context, kev, rejected) => {
      expectRising([80, score({ ...signals, kev, rejected }).exact, 99.9]);
      expect(score({ ...signals, kev, rejected }, context).exact).toBeGreaterThanOrEqual(60);
    }),
    RUNS,
  );
});

it('sets no floor for a high EPSS alone', () => {
  const old = { asOf, cveId: 'CVE-2004-0230', cvss: { score: 5 } };
  const [lower, higher] = [0.6, 0.8].map((value) => score({ ...old, epss: { score: value } }));
  expect(higher.band).toBe('MONITOR');
  expect(higher.score).toBeGreaterThan(lower.score);
});

it('puts a CVE that another list calls exploited in ACT, and names the list', () => {
  always((signals) => {
    const reported = {
      ...signals,
      kev: null,
      exploitedReports: [{ source: 'ENISA', dateAdded: daysAgo(9) }],
    };
    expect(score(reported).band).toBe('ACT');
    if (signals.cveId) expect(explain(reported)).toContain(`according to ENISA (since ${daysAgo(9)})`);
  });
});

it('never lowers a finding for naming a CVE', () => {
  always((signals, context) => {
    const { scanner, detection } = signals;
    const named = score({ ...signals, cveId: 'CVE-2002-1809' }, context).exact;
    expect(named).toBeGreaterThanOrEqual(score({ asOf, scanner, detection }, context).exact);
  }, findingSignals);
});

it('holds a proven way in at ATTEND, and a backdoor at ACT, at any age and in any context', () => {
  always((signals, context) => {
    const proven = (category, method) =>
      score({ ...signals, scanner: { severity: 'high' }, detection: { category, method } }, context).score;
    for (const method of ['exploited', 'probed']) {
      for (const category of ['credentials', 'code_execution', 'injection'])
        expect(proven(category, method)).toBeGreaterThanOrEqual(60);
      expect(proven('compromise', method)).toBeGreaterThanOrEqual(80);
    }
  });
});

it.each([{ category: 'hygiene' }, { category: 'kernel_headers' }, { distroRating: 'negligible' }] as const)(
  'keeps %o below ATTEND in any context, unless it is known to be exploited',
  (detection) => {
    always((signals, context) => {
      const isExploited = signals.kev || signals.ssvcExploitation === 'active';
      const result = score({ ...signals, detection }, context);
      if (isExploited) expect(result).toEqual(score({ ...signals, detection: {} }, context));
      else expect(result.score).toBeLessThan(60);
    });
  },
);

it('does not take a missing EPSS for a low one', () => {
  always((signals) => {
    const unforecast = { ...signals, cveId: 'CVE-2026-1234', cvss: { score: 9.8 }, epss: null };
    expect(score(unforecast).score).toBeGreaterThanOrEqual(40);
    expect(explain(unforecast)).toContain('no EPSS');
  }, cveSignals);
});

it("never reaches ACT on a scanner's rating alone", () => {
  always(({ cveId, scanner }) => expect(score({ asOf, cveId, scanner }).band).not.toBe('ACT'));
});

it("scores a finding with no CVE from the scanner's rating and the context", () => {
  always((_signals, context) => {
    const exact = (severity: 'medium' | 'high', internet_facing: boolean) =>
      score({ asOf, scanner: { severity } }, { ...context, internet_facing }).exact;
    expect(exact('high', true)).toBeGreaterThan(Math.max(exact('medium', true), exact('high', false)));
  });
});

it('marks wormable and chain role as derived, and nothing else', () => {
  always((signals) => {
    const derived = signals.wormable === true || (signals.chainRole ?? 'other') !== 'other';
    expect(explain(signals).includes('not observed')).toBe(derived);
  });
});

it('scores a rejected CVE 0 in every layer', () => {
  always((signals, context) => {
    const { exact, layers } = score({ ...signals, kev: null, rejected: true }, context);
    expect(new Set([exact, ...Object.values(layers)])).toEqual(new Set([0]));
  }, cveSignals);
});

it('explains in two or three sentences, and in a headline that fits a column', () => {
  always((signals, context) => {
    const reasoning = explain(signals, context);
    expectRising([2, reasoning.split(/\. /).length, 3]);
    if (signals.cveId || !signals.detection)
      for (const fact of [signals.cveId ?? 'This finding', signals.kev?.dateAdded, signals.epss?.day])
        expect(reasoning).toContain(fact ?? '.');
    expect(reasoning).not.toMatch(/undefined|null|NaN|false/);
    expectRising([1, headline(signals, context).length, 45]);
  });
});
