import { frameworkNamed } from './frameworks';
import { coverageOf } from './scan-coverage';

const day = (n: number) => new Date(Date.parse('2026-01-01') + n * 86_400_000).toISOString();
const scan = (n: number, rest = {}) => ({ at: day(n), reachable: true, vendorResult: null, ...rest });
const coverage = (scans, from: number, to: number, retirements = []) =>
  coverageOf(
    { assetId: 1, name: 'web', isDeclared: false, scans, retirements },
    { from: day(from), to: day(to) },
  );

it.each([
  ['92 days apart', [scan(0), scan(92)], 100, true],
  ['93 days apart', [scan(0), scan(93)], 100, false],
  ['a gap that ended before the period', [scan(-200), scan(-1), scan(60)], 100, true],
  ['a last scan that is too old', [scan(0)], 93, false],
  ['a later scan, which was not known then', [scan(0), scan(94)], 93, false],
  ['a host that did not answer', [scan(0), scan(50, { reachable: false })], 100, false],
])('judges %s', (_name, events, to, isRegular) => {
  expect(coverage(events, 0, to)).toMatchObject({ isRegular });
});

it('counts an asset only between its first scan and its retirement', () => {
  const [scans, retirements] = [[scan(10), scan(30)], [{ at: day(10), decidedAt: day(20) }]];
  expect([5, 15, 25, 35].map((to) => coverage(scans, 0, to, retirements) !== null)).toEqual([
    false,
    true,
    false,
    true,
  ]);
});

it("does not take a vendor's scan for an internal one", () => {
  expect(coverage([scan(0, { vendorResult: 'passed' })], 0, 9)).toMatchObject({
    isRegularByVendor: true,
    isRegularInternally: false,
  });
});

it.each([
  ['PCI-DSS', 'PCI-DSS'],
  ['pci dss 4.0', 'PCI-DSS'],
  ['SOC 2', 'SOC2'],
  ['hipaa', 'HIPAA'],
  ['NIST SP 800-53', 'NIST'],
  ['ISO/IEC 27001', 'ISO-27001'],
  ['NIST CSF', undefined],
  ['SOC 1', undefined],
])('reads the framework %s', (given, id) => {
  expect(frameworkNamed(given)?.id).toBe(id);
});
