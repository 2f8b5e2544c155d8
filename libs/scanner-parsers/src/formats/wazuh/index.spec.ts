import { coverageOf, read, readPages } from '../../fixtures/json-reports';
import { SHORTFALLS } from '../../common/shortfalls';

it("reads the API's conditions, and leaves out what is obsolete", async () => {
  const item = {
    cve: 'CVE-2024-1000',
    name: 'curl',
    severity: 'Untriaged',
    condition: 'Package less than 7.88-2',
  };
  const affected_items = [
    item,
    ...['Package unfixed', 'Package default status'].map((condition) => ({ ...item, condition })),
    { ...item, status: 'OBSOLETE' },
  ];
  expect((await read({ data: { affected_items, total_affected_items: 4 } })).findings).toMatchObject([
    { fixedVersion: '7.88-2', detection: { unrated: true } },
    { fixedVersion: null, detection: { fixState: 'not_fixed' } },
    { fixedVersion: null, detection: { fixState: 'not_fixed' } },
  ]);
});

const hit = {
  _source: {
    agent: { name: 'web1' },
    package: { name: 'curl' },
    vulnerability: { id: 'CVE-2024-1000', severity: 'High' },
  },
};
const page = { hits: { total: { value: 2, relation: 'eq' }, hits: [hit] } };

it.each([
  ['one page of two', [page], [SHORTFALLS.page]],
  ['both pages', [page, page], []],
  ['a search that timed out', [page, { ...page, timed_out: true }], [SHORTFALLS.failed]],
])('knows whether %s is whole', async (_name, pages, warnings) => {
  const report = await readPages(...pages);
  expect([report.warnings, coverageOf(report)[0].extent?.isIncomplete]).toEqual([
    warnings,
    warnings.length > 0 || undefined,
  ]);
});
