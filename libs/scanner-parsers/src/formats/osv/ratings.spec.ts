import { read } from '../../fixtures/json-reports';

const ZLIB = { name: 'zlib', version: '1.2', ecosystem: 'Debian:12' };
const VECTOR = 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H';
const reportOf = (entry: object): object => ({
  results: [{ source: { path: 'a' }, packages: [{ package: ZLIB, ...entry }] }],
});

describe("OSV-Scanner's ratings", () => {
  it.each([
    ['nothing', {}, {}, ['info', true, undefined]],
    [
      'an urgency to come',
      {},
      { ecosystem_specific: { urgency: 'not yet assigned' } },
      ['info', true, undefined],
    ],
    [
      "Ubuntu's priority",
      {},
      { ecosystem_specific: { ubuntu_priority: 'high' } },
      ['high', undefined, 'high'],
    ],
    ["the package's own vector", {}, { severity: [{ score: VECTOR }] }, ['critical', undefined, undefined]],
    [
      'an unimportant group',
      { max_severity: '7.5', experimental_analysis: { 'X-1': { unimportant: true } } },
      {},
      ['high', undefined, 'negligible'],
    ],
    [
      'an uncalled group',
      { max_severity: '7.5', experimental_analysis: { 'X-1': { called: false } } },
      {},
      ['high', undefined, undefined],
    ],
  ])('reads %s', async (_name, group, affected, expected) => {
    const vulnerabilities = [{ id: 'X-1', affected: [{ package: ZLIB, ...affected }] }];
    const [finding] = (await read(reportOf({ groups: [{ ids: ['X-1'], ...group }], vulnerabilities })))
      .findings;
    expect([finding?.severity, finding?.detection?.unrated, finding?.detection?.distroRating]).toEqual(
      expected,
    );
  });

  it('warns of licence findings', async () => {
    expect((await read(reportOf({ license_violations: ['GPL-3.0'] }))).warnings).toEqual([
      expect.stringMatching(/^Licence findings left out: 1 /),
    ]);
  });
});
