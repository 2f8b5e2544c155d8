import { addDays } from '@trisage/cve-model';
import { ratingOf } from '../rating';
import type { AssetContext, Signals } from '../types';
import { businessFactor } from './business';
import { exposureFactor } from './exposure';
import { intelligencePoints } from './intelligence';
import { intrinsicPoints } from './intrinsic';
import { ageInYears, recentListingPoints, temporalPoints } from './temporal';
import { threatPoints } from './threat';
import { validationPoints } from './validation';

type Case = [name: string, signals: Partial<Signals>, expected: number];

const asOf = '2026-08-21';
const daysAgo = (days: number) => addDays(asOf, -days);
const epssAt = (logOdds: number) => ({ score: 1 / (1 + Math.exp(-logOdds)) });
const signalsOf = (values: Partial<Signals>): Signals => ({
  asOf,
  cveId: 'CVE-2026-0001',
  cvss: { score: 10 },
  ...values,
});

function pointsOf(layer: (signals: Signals, rating: number) => number, values: Partial<Signals>): number {
  const signals = signalsOf(values);
  return layer(signals, ratingOf(signals));
}

it.each<Case>([
  ['the top rating', {}, 25],
  ['a middling rating', { cvss: { score: 5 } }, 16.25],
  ['CVSS over the scanner', { scanner: { severity: 'low' } }, 25],
  ['no rating as 7.5', { cvss: null }, 20.625],
  ['no CVE by severity', { cveId: null, cvss: null, scanner: { severity: 'critical' } }, 65],
  ["the scanner's score", { cveId: null, cvss: null, scanner: { severity: 'high', cvssScore: 7.2 } }, 42],
  [
    'that score within its severity',
    { cveId: null, cvss: null, scanner: { severity: 'high', cvssScore: 9.8 } },
    59,
  ],
  [
    "the scanner's vector",
    { cveId: null, cvss: null, scanner: { severity: 'high', cvssVector: 'AV:N/AC:L/Au:N/C:P/I:P/A:P' } },
    45,
  ],
])('intrinsic counts %s', (_name, values, points) => {
  expect(pointsOf(intrinsicPoints, values)).toBeCloseTo(points);
});

it.each<Case>([
  ['EPSS 0', { epss: { score: 0 } }, 0],
  ['the lower bend', { epss: epssAt(-5.5) }, 11],
  ['a point between bends', { epss: epssAt(-3) }, 29],
  ['EPSS 1', { epss: { score: 1 } }, 59],
  ['in proportion to impact', { epss: { score: 1 }, cvss: { score: 0 } }, 17.7],
  ['an assumed threat without EPSS', {}, 45],
  ['KEV over a low EPSS', { epss: { score: 0 }, kev: { dateAdded: asOf } }, 47],
  ['active exploitation', { ssvcExploitation: 'active' }, 49],
  ["SSVC's proof of concept", { epss: { score: 0 }, ssvcExploitation: 'poc' }, 2],
  ['nothing with no CVE', { cveId: null }, 0],
])('threat counts %s', (_name, values, points) => {
  expect(pointsOf(threatPoints, values)).toBeCloseTo(points);
});

it.each<Case>([
  ['youth', { epss: epssAt(-5.5), publishedOn: asOf }, 7.2 * 2 * Math.log(4)],
  ['old age', { epss: epssAt(-1), publishedOn: daysAgo(3600) }, 7.2 * 2 * Math.log(4 / (1 + 3600 / 365))],
  [
    'little against known exploitation',
    { epss: { score: 0.5 }, ssvcExploitation: 'active', publishedOn: daysAgo(9000) },
    (-0.5 * 12) / 7,
  ],
  ['no age without EPSS', { publishedOn: daysAgo(9000) }, 0],
  ['a rise of 0.1', { cveId: null, epss: { score: 0.3 }, earlierEpss: { score: 0.2, day: daysAgo(7) } }, 3],
  [
    'no smaller rise',
    { cveId: null, epss: { score: 0.29 }, earlierEpss: { score: 0.2, day: daysAgo(7) } },
    0,
  ],
])('temporal counts %s', (_name, values, points) => {
  expect(pointsOf(temporalPoints, values)).toBeCloseTo(points);
});

it.each([
  [30, 3],
  [31, 2],
  [90, 2],
  [91, 1],
  [365, 1],
  [366, 0],
])('a listing %d days old adds %d', (days, points) => {
  expect(recentListingPoints(signalsOf({ kev: { dateAdded: daysAgo(days) } }))).toBe(points);
});

it.each([
  [-5, 0],
  [29, 0],
  [30, 30],
  [719, 690],
  [720, 720],
  [1079, 720],
  [1080, 1080],
])('an age of %d days counts as %d', (days, counted) => {
  expect(ageInYears(signalsOf({ publishedOn: daysAgo(days) }))).toBe(counted / 365);
});

it("estimates an unknown age from the middle of the id's year", () => {
  expect(ageInYears({ asOf, cveId: 'CVE-2025-0001' })).toBe(390 / 365);
});

it.each([
  ['poc', 3],
  ['template', 5],
  ['weaponised', 7],
] as const)('validation counts %s as %d', (maturity, points) => {
  expect(pointsOf(validationPoints, { exploit: { maturity, source: 'index' } })).toBeCloseTo(points);
});

it.each<Case>([
  ['nothing', { actors: [], chainRole: 'other' }, 0],
  ['actors once', { actors: ['A', 'B'] }, 4],
  ['ransomware', { ransomware: true }, 4],
  ['a wormable entry', { wormable: true, chainRole: 'entry' }, 5],
  ['an escalation', { chainRole: 'escalation' }, 1],
])('intelligence counts %s', (_name, values, points) => {
  expect(pointsOf(intelligencePoints, values)).toBeCloseTo(points);
});

it.each<[AssetContext, number]>([
  [{ compensating_controls: false }, 1],
  [{ internet_facing: true, reachable: true }, 1.6 * 1.1],
  [{ internet_facing: false, reachable: false, compensating_controls: true }, 0.9 * 0.6 * 0.85],
])('exposure weighs %j', (context, factor) => {
  expect(exposureFactor(context)).toBeCloseTo(factor);
});

it.each<[AssetContext, number]>([
  [{ asset_criticality: 'low', business_impact: 'low', data_classification: 'public' }, 0.88 * 0.92 * 0.95],
  [{ asset_criticality: 'medium', business_impact: 'medium', data_classification: 'internal' }, 1],
  [
    { asset_criticality: 'high', business_impact: 'high', data_classification: 'confidential' },
    1.2 * 1.15 * 1.1,
  ],
  [
    { asset_criticality: 'critical', business_impact: 'critical', data_classification: 'restricted' },
    1.4 * 1.3 * 1.2,
  ],
])('business weighs %j', (context, factor) => {
  expect(businessFactor(context)).toBeCloseTo(factor);
});
