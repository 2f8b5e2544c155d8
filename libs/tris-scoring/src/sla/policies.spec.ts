import { policiesFor, SLA_POLICIES } from './policies';

const cve = { id: 'CVE-2025-1000', kevAddedOn: null, automatable: null, technicalImpact: null };
const bod = (internetFacing, facts) =>
  SLA_POLICIES['bod-26-04'].terms({ severity: 'high', internetFacing, cves: [{ ...cve, ...facts }] });

describe('BOD 26-04', () => {
  it.each([
    [true, true, ['14', '3 F', '3', '3 F']],
    [true, false, ['14', '14', '14', '3 F']],
    [false, true, ['60', '14', '14', '3']],
    [false, false, ['upgrade', 'upgrade', '60', '60']],
  ])('in KEV: %s, exposed: %s', (isListed, isExposed, row) => {
    const cells = [false, true].flatMap((automatable) =>
      ['partial', 'total'].map((technicalImpact) => {
        const [term] = bod(isExposed, {
          automatable,
          technicalImpact,
          kevAddedOn: isListed ? '2026-01-05' : null,
        });
        expect(term.assumed).toEqual([]);
        return `${term.days ?? 'upgrade'}${term.rule.includes('forensic') ? ' F' : ''}`;
      }),
    );
    expect(cells).toEqual(row);
  });

  it('says what it assumed', () => {
    expect(bod(null, {})).toMatchObject([
      { days: 14, assumed: ['exposed', 'not automatable', 'total impact'] },
    ]);
  });

  it('starts the KEV clock at the listing, and leaves the earlier one running', () => {
    expect(bod(true, { kevAddedOn: '2026-01-05' })).toMatchObject([
      { days: 3, notBefore: '2026-01-05' },
      { days: 14, notBefore: null },
    ]);
  });
});

it.each([
  ['critical', [30], [30]],
  ['high', [30], []],
  ['medium', [90], []],
  ['low', [180], []],
  [null, [30], []],
])('gives a finding rated %s its FedRAMP and PCI days', (severity, fedramp, pci) => {
  const days = (id) =>
    SLA_POLICIES[id].terms({ severity, internetFacing: null, cves: [] }).map((term) => term.days);
  expect([days('fedramp-rev5'), days('pci-dss-4')]).toEqual([fedramp, pci]);
});

it("says so when PCI DSS has no patch's date to count from", () => {
  const subject = { severity: 'critical', internetFacing: null, cves: [], hasPatch: true };
  expect(SLA_POLICIES['pci-dss-4'].terms(subject)).toMatchObject([
    { days: 30, assumed: ['its patch was released on that day'] },
  ]);
});

it('leaves an asset that no choice covers with the bands', () => {
  const choices = [{ policy: 'fedramp-rev5', tag: 'gov' }];
  expect([policiesFor(choices, ['gov', 'prod']), policiesFor(choices, ['prod'])]).toEqual([
    ['fedramp-rev5'],
    ['tris'],
  ]);
});
