import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { formats, InputError, readReport } from '../index';

const read = (content: Buffer | string) => readReport(Readable.from([Buffer.from(content)]));

// Apart from the other fixtures, which must be refused wherever they are cut: CSV cut between rows is valid.
const fixtures = formats.flatMap((format) => {
  const dir = join(__dirname, '../formats', format.id, 'csv-fixtures');
  const names = existsSync(dir) ? readdirSync(dir) : [];
  return names.map((name) => ({ name, format, text: readFileSync(join(dir, name), 'utf8') }));
});

it.each([
  ['an inventory', 'host,ip,owner,tags,criticality\nfiles,192.0.2.5,ops,prod,high'],
  ['a list of CVEs', 'CVE,Host,Severity\nCVE-2026-2000,files,High'],
  ["a list of a site's plugins", 'Plugin,Name,Host,Severity\ngallery,Gallery,blog,High'],
  ["Qualys's knowledge base", 'QID,Title,Severity,CVE ID\n1001,Old server,4,CVE-2026-2000'],
  ['JSON that quotes a report', '{"body": "<ASSET_DATA_REPORT></ASSET_DATA_REPORT>"}'],
])('does not claim %s', (_name, text) => {
  expect(formats.filter((format) => format.detect(text))).toEqual([]);
});

it.each(['Plugin ID,Host,Risk,Name', 'QID,IP,Severity,Title', 'NVT OID,IP,Severity,NVT Name'])(
  'refuses a short last row under %s',
  (header) =>
    expect(read(`${header}\n1,192.0.2.5,High,Old\n2,192.0`)).rejects.toThrow(
      'line 3: the last row has 2 of 4 cells (the file may be cut off)',
    ),
);

it.each(['Plugin ID,Host,Risk', 'QID,IP,Severity', 'NVT OID,IP,Severity'])(
  'reads an untidy row under %s',
  async (header) => {
    const report = await read(`${header},Port,Protocol\n1,192.0.2.5,High,"8,080",TCP.,stray`);
    expect(report.findings).toMatchObject([{ location: '8080/tcp' }]);
    expect(report.warnings).toContain('Rows whose cells do not line up with the header: 1 (at line 2)');
  },
);

it.each([
  ['Plugin ID,Host,Risk,Accept Risk', 'Yes', 'No'],
  ['Plugin ID,Host,Risk,Accept Risk', 'No', 'Yes'],
  ['QID,IP,Severity,Ignored', 'Yes', 'No'],
  ['QID,IP,Severity,Ignored', 'No', 'Yes'],
])('keeps a finding open when its rows under %s say %s and %s', async (header, ...marks) => {
  const report = await read([header, ...marks.map((mark) => `1,192.0.2.5,High,${mark}`)].join('\n'));
  expect(report.findings.map(({ suppression }) => suppression)).toEqual([undefined]);
  expect(report.suppressed).toBeUndefined();
});

it('reads a score in full-width digits', async () => {
  const { findings } = await read('NVT OID,IP,CVSS\n1,192.0.2.5,７．５');
  expect(findings).toMatchObject([{ cvssScore: 7.5, severity: 'high' }]);
});

describe.each(fixtures)('$format.id $name', ({ format, text }) => {
  it('is claimed by its own format alone', () => {
    expect(formats.filter((other) => other.detect(text))).toEqual([format]);
  });

  it('reads the same as UTF-16 and as Windows-1252', async () => {
    for (const encoding of ['utf16le', 'latin1'] as const)
      expect(await read(Buffer.from(text, encoding))).toEqual(await read(text));
  });

  it('reads the same inside a Markdown code fence', async () => {
    expect((await read(`\`\`\`csv\n${text.trimEnd()}\n\`\`\`\n`)).findings).toEqual(
      (await read(text)).findings,
    );
  });

  it('keeps no password', async () => {
    expect(JSON.stringify(await read(text))).not.toContain('hunter2');
  });

  it('is read or refused, never crashes, when mutated', () =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(text.length),
        fc.nat(60),
        fc.constantFrom('', ...'",;\n-0'),
        async (at, cut, added) => {
          const outcome = await read(text.slice(0, at) + added + text.slice(at + cut)).then(
            (report) => report.findings.every((finding) => report.assets.has(finding.assetKey)),
            (error: unknown) => error instanceof InputError || error,
          );
          expect(outcome).toBe(true);
        },
      ),
      { seed: 4, numRuns: 200 },
    ));
});
