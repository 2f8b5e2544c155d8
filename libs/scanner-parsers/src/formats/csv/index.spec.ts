import fc from 'fast-check';
import { Readable } from 'node:stream';
import {
  guessMapping,
  InputError,
  InputTooLargeError,
  readReport,
  refuseListOfFindings,
  sampleColumns,
  UnmappedCsvError,
} from '../..';

const COLUMNS = { host: 'Box', port: 'Port', title: 'Flaw', cves: 'CVE', severity: 'Prio', status: 'State' };
const HEADER = 'Box,Port,Flaw,CVE,Prio,State';
const mappingOf = (columns = COLUMNS, more = {}) => ({
  id: 1,
  name: 'Audit',
  header: Object.values(columns),
  columns,
  severities: { P1: 'critical', 5: 'high' },
  statuses: { Open: 'open', Done: 'fixed', Bogus: 'dismissed' },
  isComplete: true,
  ...more,
});
const read = (content, options = { mappings: [mappingOf()] }) =>
  readReport(Readable.from([Buffer.from(content)]), options);
const rows = (...lines) => read([HEADER, ...lines].join('\n'));
/** Each column is named after its field. */
const row = (cells) => {
  const fields = Object.keys(cells);
  const mapping = mappingOf(Object.fromEntries(fields.map((field) => [field, field])));
  return read(`${fields.join('\t')}\n${Object.values(cells).join('\t')}`, { mapping });
};
const identities = ({ findings, assets }) =>
  findings.map(({ assetKey, location, rule }) => {
    const { kind, name } = assets.get(assetKey).asset;
    return [kind, name, location, rule].join('|');
  });
const isUnproven = ({ assets }) => [...assets.values()].every(({ extent }) => extent.isUnproven);
const isIncomplete = ({ assets }) => [...assets.values()].every(({ extent }) => extent.isIncomplete);

it.each([
  [{ host: 'Web.test', port: '8,080', title: 'Old' }, ['host|web.test|8080/tcp|Old']],
  [{ host: 'a; b:53', protocol: 'UDP', title: 'Old' }, ['host|a||Old', 'host|b|53/udp|Old']],
  [
    { address: '2001:db8::1', port: 'https (443/tcp)', rule: '7', title: 'Old' },
    ['host|2001:db8::1|443/tcp|7'],
  ],
  [{ host: 'a', port: '80, 443', protocol: 'http', title: 'Old' }, ['host|a|80, 443|Old']],
  [{ host: 'https://shop.test/cart?id=1', title: 'XSS' }, ['site|https://shop.test|/cart|XSS']],
  [{ location: 'https://shop.test/cart', title: 'XSS' }, ['site|https://shop.test|/cart|XSS']],
  [{ project: 'shop', location: '.\\src\\a.js:12', title: 'XSS' }, ['project|shop|src/a.js|XSS']],
  [
    { host: 'a', title: 'Old', cves: 'cve-2024-0001 CVE‑2024‑0002' },
    ['host|a||CVE-2024-0001', 'host|a||CVE-2024-0002'],
  ],
  [
    { image: 'shop:1', package: 'Zlib', title: 'Old', cves: 'CVE-2024-0001' },
    ['image|shop|zlib|CVE-2024-0001'],
  ],
  [{ package: 'qs', cves: 'GHSA-hrpp-h998-j3pp' }, ['project||qs|GHSA-hrpp-h998-j3pp']],
])('identifies the findings of %j', async (cells, expected) => {
  const report = await row(cells);
  expect(identities(report)).toEqual(expected);
  expect(report.findings.filter(({ continuesItem }) => !continuesItem)).toHaveLength(1);
});

it('keeps the details, and no password', async () => {
  const cells = {
    title: 'Old',
    package: 'qs',
    installedVersion: '1.0',
    fixedVersion: '1.1',
    cvssScore: '7,5',
    cwes: 'CWE-79, 89',
  };
  const { findings } = await row({
    ...cells,
    firstSeen: '31.05.2024',
    solution: 'Mend it',
    evidence: 'password: hunter2',
  });
  expect(findings).toMatchObject([
    {
      installedVersion: '1.0',
      fixedVersion: '1.1',
      cvssScore: 7.5,
      severity: 'high',
      cweIds: ['CWE-79', 'CWE-89'],
      firstSeenAt: '2024-05-31T00:00:00.000Z',
      solution: 'Mend it',
      evidence: 'password: [redacted]',
    },
  ]);
});

it.each([
  ['45443', '2024-05-31T00:00:00.000Z'],
  ['45443,75', '2024-05-31T18:00:00.000Z'],
  ['2024', null],
])('reads the date %s as a spreadsheet means it', async (firstSeen, expected) => {
  expect((await row({ title: 'Old', firstSeen })).findings[0].firstSeenAt).toBe(expected);
});

it('warns of rows that it cannot tell apart', async () => {
  const { warnings } = await rows('a,22,XSS,,P1,', 'a,80,XSS,,P1,', 'b,22,XSS,,P1,', 'a,22,XSS,,5,');
  expect(warnings).toEqual([expect.stringMatching(/share its finding: 1 \(at line 5\)/)]);
});

it.each([
  ['Host,Owner,Vulnerability', 'Vulnerability'],
  ['Host,Team,Title,Risk', 'Title'],
  ['Name,Tags,CVE,CVSS', 'CVE'],
  ['Host,Owner,Name,Plugin ID,Severity', 'Plugin ID'],
  ['Host,Owner,Bevinding,Niveau', 'Bevinding'],
  ['Host,Owner,Ernst,Rack', null],
  ['Host,Owner,Title,Criticality,Status,Description', null],
  ['Name,Owner,Summary,Priority', null],
  ['Host,Owner,CVEs', null],
])('tells whether %s lists findings', (header, column) => {
  const dutch = mappingOf({ title: 'Bevinding' }, { header: ['Host', 'Owner', 'Bevinding', 'Ernst'] });
  const check = () => refuseListOfFindings(`${header}\n${header.replace(/[^,]+/g, 'x')}`, [dutch]);
  if (column) expect(check).toThrow(`Its column "${column}" suggests`);
  else expect(check).not.toThrow();
});

it('takes mapped and usual severities, and leaves any other unknown', async () => {
  const report = await rows(...['p1', '5', 'Medium', '4', 'Unknown', '4'].map((word) => `a,,Old,,${word},`));
  expect(
    report.findings.map(({ severity, detection }) => (detection.unrated ? 'unknown' : severity)).join(),
  ).toBe('critical,high,medium,unknown,unknown,unknown');
  expect(report.warnings).toContain('Rows whose severity "4" is not mapped: 2 (the first at line 5)');
});

it('takes only mapped words for a status', async () => {
  const report = await rows('a,,One,,P1,done', 'a,,Two,,P1,Fixed', 'a,,Three,,P1,Bogus');
  expect(report.findings.map(({ title }) => title)).toEqual(['Two']);
  expect(report.suppressed).toMatchObject([{ title: 'Three', suppression: { state: 'dismissed' } }]);
  expect(report.warnings).toContain(
    'Rows left open because their status "Fixed" is not mapped: 1 (at line 3)',
  );
  expect(isIncomplete(report)).toBe(false);
});

it.each([
  ['a,22,,,P1,Open', 'Rows skipped for having no title, rule or CVE', 1],
  [',22,Old,,P1,Open', 'Rows that name no asset', 2],
  ['a,22,Old, or not,,Done,Open', 'Rows whose cells do not line up with the header', 2],
])('is no complete list with the row %s', async (line, warning, count) => {
  const report = await rows(line, 'a,,Other,,P1,Open');
  expect(report.warnings).toContain(`${warning}: 1 (at line 2)`);
  expect([report.findings.length, isIncomplete(report)]).toEqual([count, true]);
});

it('refuses a file that is cut off, lacks a column, or multiplies its ids', async () => {
  await expect(rows('a,22,Old')).rejects.toThrow('line 2: the last row has 3 of 6 cells');
  await expect(read('Box,Flaw\na,Old', { mapping: mappingOf() })).rejects.toThrow(
    /"Audit" reads Box, Port, Flaw/,
  );
  const many = (item) => Array.from({ length: 900 }, (_, at) => item + (1000 + at)).join(';');
  await expect(rows(`${many('h')},,Old,${many('CVE-2024-')},P1,`)).rejects.toThrow(InputTooLargeError);
});

describe('choosing a mapping', () => {
  const wide = mappingOf(COLUMNS, { id: 2, name: 'Wide', header: [...Object.values(COLUMNS), 'Tester'] });
  const text = (more) => `${HEADER},${more}\na,,Old,,P1,Open,x`;

  it('takes the one that knows the most columns, and trusts it less if there are more', async () => {
    const mappings = [mappingOf(), wide];
    const [exact, wider] = [await read(text('Tester'), { mappings }), await read(text('Note'), { mappings })];
    expect([exact.tool, isUnproven(exact)]).toEqual(['CSV mapping 2', false]);
    expect([wider.tool, isUnproven(wider)]).toEqual(['CSV mapping 1', true]);
  });

  it('refuses a tie, and says that a table which none fits can be mapped', async () => {
    await expect(read(text('Tester'), { mappings: [wide, { ...wide, name: 'Twin' }] })).rejects.toThrow(
      /"Wide" and "Twin" fit/,
    );
    await expect(read(`Our audit\n${text('Note')}`, { mappings: [wide] })).rejects.toThrow(UnmappedCsvError);
  });

  it('names the column that keeps a mapping from fitting', () =>
    expect(read(text('Note'), { mappings: [wide] })).rejects.toThrow(
      '"Wide", but lacks the column "Tester"',
    ));

  it("lets a built-in format win, but not DefectDojo's over a table with hosts", async () => {
    const mappings = [mappingOf({ host: 'Host', title: 'Title' })];
    expect((await read('Plugin ID,Host,Risk,Title\n1,a,High,Old', { mappings })).format).toBe('nessus');
    expect((await read('Host,Title,Severity,Description,CVE\na,Old,High,,', { mappings })).format).toBe(
      'csv',
    );
  });
});

describe('guessing', () => {
  it('finds the header under titles, and suggests only what is safe', async () => {
    const text =
      'Bericht;;;;\nKunde;Acme;;;\n\nID;Rechner;Schwachstelle;Risiko;Status\n1;a;Alt;Kritisch;Behoben\n2;a;Neuer;3;Closed\n3;b;"cut';
    const table = await sampleColumns(text);
    expect(table[1]).toEqual({ name: 'Rechner', values: ['a'] });
    expect(guessMapping(table)).toEqual({
      columns: { host: 'Rechner', title: 'Schwachstelle', severity: 'Risiko', status: 'Status' },
      severities: { Kritisch: 'critical' },
      statuses: { Behoben: 'fixed' },
    });
  });

  it('finds a header with no familiar name', async () => {
    const table = await sampleColumns('報告,2024,,\n機器,件名,度,#\na,x; y,高,1\nb,z,低,2\n');
    expect(table.map(({ name }) => name)).toEqual(['機器', '件名', '度']);
  });

  it("does not take a package scanner's status for a flaw that is gone", async () => {
    const table = await sampleColumns('CVE,Fixed Version,Status\nCVE-2024-0001,1.1,fixed');
    expect(guessMapping(table).statuses).toEqual({ fixed: 'open' });
  });
});

it('accounts for every row, and reads a table the same however it is saved', () => {
  const cells = fc
    .tuple(
      fc.constantFrom('a.test', 'Zoë', '192.0.2.1', ''),
      fc.constantFrom('', '22', '53/udp'),
      fc.constantFrom('Old', 'One, "two";\tthree', 'Two\nlines', ''),
      fc.constantFrom('', 'CVE-2024-0001'),
      fc.constantFrom('P1', 'low', '?', ''),
      fc.constantFrom('Open', 'Done', 'Later', ''),
    )
    .filter((some) => some.some(Boolean));
  const saving = fc.record({
    order: fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 }),
    delimiter: fc.constantFrom(',', ';', '\t'),
    end: fc.constantFrom('\n', '\r\n'),
    top: fc.constantFrom('', '\ufeff', '\ufeffAudit, May\n\n'),
    encoding: fc.constantFrom('utf8', 'utf16le'),
  });
  const plain = { order: [0, 1, 2, 3, 4, 5], delimiter: ',', end: '\n', top: '', encoding: 'utf8' };
  const saved = (table, { order, delimiter, end, top, encoding }) => {
    const lines = [HEADER.split(','), ...table].map((line) =>
      order.map((at) => `"${line[at].replaceAll('"', '""')}"`).join(delimiter),
    );
    return Buffer.from(top + lines.join(end), encoding);
  };
  return fc.assert(
    fc.asyncProperty(fc.array(cells, { maxLength: 8 }), saving, fc.nat(), async (table, how, cut) => {
      const [clean, other] = [await read(saved(table, plain)), await read(saved(table, how))];
      expect({ ...other, warnings: other.warnings.length }).toEqual({
        ...clean,
        warnings: clean.warnings.length,
      });
      const readable = table.filter(([, , title, cve]) => title || cve);
      expect(clean.findings).toHaveLength(readable.filter((line) => line[5] !== 'Done').length);
      if (readable.length < table.length) expect(isIncomplete(clean)).toBe(true);

      const bytes = saved(table, how);
      await read(bytes.subarray(0, cut % bytes.length)).catch((error) =>
        expect(error).toBeInstanceOf(InputError),
      );
    }),
    { seed: 21, numRuns: 100 },
  );
});
