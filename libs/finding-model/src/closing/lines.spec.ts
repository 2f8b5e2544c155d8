import fc from 'fast-check';
import { isGenericFileName } from '../reports/file-names';
import { lineOfBranch, lineOfTag } from './lines';

it.each([
  [
    '',
    [
      '1.4.2',
      'v2.0',
      '41',
      '2026-12-01',
      '20261201T0830Z',
      '4f2a9c1',
      'sha-4f2a9c1',
      'build-77',
      '1.4.2-5-g4f2a9c1',
      '1.0.2k',
    ],
  ],
  ['alpine', ['alpine', '1.25-alpine', '1.26.1-alpine3.20']],
  ['slim-bookworm', ['3.12-slim-bookworm']],
  ['main', ['main', 'main-4f2a9c1', 'main-20261201.3']],
  ['latest', ['latest']],
  ['pr-123', ['pr-123', 'PR123', 'pr-123-4f2a9c1', 'mr-123']],
  ['pr-124-alpine', ['pr-124-alpine']],
  ['release-1.4', ['release-1.4', 'release-1.4-4f2a9c1']],
  ['release', ['release-1.4.2', 'release-2026.12.01']],
  ['jdk17', ['9.0-jdk17']],
  ['rc', ['2.0.0-rc1', '2.0.0-rc.2']],
  ['prod', ['prod-12']],
])('puts tags in the line "%s"', (line, tags) => {
  expect(tags.map(lineOfTag)).toEqual(tags.map(() => line));
});

it('keeps every version, date and commit of a variant in one line', () => {
  const stamps = fc.oneof(
    fc.stringMatching(/^[0-9a-f]{7,40}$/),
    fc.stringMatching(/^v?\d{1,4}(\.\d{1,3}){0,3}$/),
    fc
      .date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true })
      .map((at) => at.toISOString().slice(0, 10)),
  );
  fc.assert(
    fc.property(stamps, fc.constantFrom('alpine', 'main', 'nightly'), (stamp, name) => {
      expect([stamp, `${stamp}-${name}`, `${name}-${stamp}`].map(lineOfTag)).toEqual(['', name, name]);
    }),
    { seed: 14 },
  );
});

it.each([
  ['refs/heads/main', ''],
  ['origin/master', ''],
  ['refs/pull/12/merge', 'pr-12'],
  ['refs/tags/v1.2.0', 'tags'],
  ['feature/login', 'feature/login'],
])('puts the branch %s in the line "%s"', (branch, line) => {
  expect(lineOfBranch(branch)).toBe(line);
});

it.each([
  ['results.json', true],
  ['trivy-results (2).sarif', true],
  ['osv_scanner_report_2026-12-01.json.gz', true],
  ['billing-results.json', false],
])('tells whether %s could be about any project', (name, isGeneric) => {
  expect(isGenericFileName(name)).toBe(isGeneric);
});
