import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { WORKSPACE_ROOT } from '@trisage/testing';
import fc from 'fast-check';
import {
  formats,
  InputError,
  InputTooLargeError,
  type ParseOptions,
  parseReport,
  readReport,
  summarise,
  UnknownFormatError,
} from './index';

const FORMATS_DIR = join(__dirname, 'formats');
const example = (name: string) => readFileSync(join(WORKSPACE_ROOT, 'examples/reports', name));
const read = (content: Buffer | string, options?: ParseOptions) =>
  readReport(Readable.from([Buffer.from(content)]), options);

// A mapped CSV file is no report without its mapping.
const fixtures = formats
  .filter(({ id }) => id !== 'csv')
  .flatMap((format) => {
    const dir = join(FORMATS_DIR, format.id, 'fixtures');
    return readdirSync(dir).map((name) => ({
      name,
      format,
      text: readFileSync(join(dir, name), 'utf8').trim(),
    }));
  });

it('registers every folder of formats', () => {
  const folders = readdirSync(FORMATS_DIR, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(formats.map(({ id }) => id).sort()).toEqual(folders.map(({ name }) => name).sort());
});

it.each([
  ['office-network.nessus', 20, { critical: 3, high: 6, medium: 4, low: 1, info: 6 }, 10],
  ['web-shop.trivy.json', 10, { critical: 4, high: 5, medium: 0, low: 1, info: 0 }, 8],
])('summarises the example %s', async (name, totalFindings, severity, uniqueCVEs) => {
  expect(summarise(await read(example(name)))).toMatchObject({ totalFindings, severity, uniqueCVEs });
});

describe('refusals', () => {
  it.each([
    ['', 'is empty'],
    ['<!DOCTYPE html><html lang="en">', 'an HTML page'],
    ['PK\x03\x04', 'a zip archive'],
    ['%PDF-1.7', 'a PDF'],
    ['<project><a/></project>', 'the root <project>'],
    ['{"name": "shop"}', 'is JSON'],
    ['a,b,c,d\n', 'CSV'],
    ['<items burpVersion="2"></items>', "Burp Suite's saved traffic"],
    ['# Nmap 7.95 scan initiated', "Nmap's text output"],
    ['[tech-detect:nginx] [http] [info] https://example.com', "Nuclei's text output"],
    ['hello', 'is text'],
  ])('says what %j looks like', async (content, appearance) => {
    await expect(read(content)).rejects.toThrow(UnknownFormatError);
    await expect(read(content)).rejects.toThrow(new RegExp(`${appearance}.*Supported formats: .*Nessus XML`));
  });

  it('does not take another file for a clean scan of the format asked for', async () => {
    await expect(read('<project/>', { format: 'nessus' })).rejects.toThrow(/not a Nessus report/);
    await expect(read('[]', { format: 'npm-audit' })).rejects.toThrow(/not a report of npm audit/);
    await expect(read('{"matches": []}', { format: 'trivy' })).rejects.toThrow(/not a Trivy report/);
  });

  it('applies the size limit after unzipping', () =>
    expect(read(gzipSync(example('office-network.nessus')), { maxBytes: 5000 })).rejects.toThrow(
      InputTooLargeError,
    ));

  it('closes the source when the reader stops early', async () => {
    const source = Readable.from([
      Buffer.from('<NessusClientData_v2>'),
      ...Array(99).fill(Buffer.alloc(65_536, ' ')),
    ]);
    for await (const events of parseReport(source)) {
      expect(events).toEqual([{ type: 'format', format: 'nessus' }]);
      break;
    }
    expect(source.destroyed).toBe(true);
  });
});

describe.each(fixtures)('$format.id $name', ({ format, name, text }) => {
  const position = fc.nat(text.length - 1);
  // Lines of JSON and CSV have no closing mark: cut between records, they are a shorter report.
  const cut = position.filter((end) => {
    if (name.endsWith('.jsonl')) return !text.slice(end - 1, end + 1).includes('\n');
    // A cut in a CSV file can always be seen inside a quoted cell.
    return !name.endsWith('.csv') || text.slice(0, end).split('"').length % 2 === 0;
  });

  it('is claimed by its own format alone', () => {
    expect(formats.filter((other) => other.detect(text))).toEqual([format]);
  });

  it('reads the same gzipped, as UTF-16 and as Windows-1252', async () => {
    const report = await read(text);
    for (const bytes of [gzipSync(text), Buffer.from(text, 'utf16le'), Buffer.from(text, 'latin1')])
      expect(await read(bytes)).toEqual(report);
  });

  it('gives the same events however it is split', async () => {
    const eventsOf = async (size: number) => {
      const chunks = Readable.from(text.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? []);
      return (await Readable.from(format.parse(chunks)).toArray()).flat();
    };
    const whole = await eventsOf(text.length);
    for (const size of [1, 2, 13, 250]) expect(await eventsOf(size)).toEqual(whole);
  });

  if (!name.endsWith('.csv') || text.includes('"'))
    it('is refused when cut off', () =>
      fc.assert(
        fc.asyncProperty(cut, (end) => expect(read(text.slice(0, end))).rejects.toThrow(InputError)),
        { seed: 3 },
      ));

  it('is read or refused, never crashes, when mutated', () => {
    const insertion = fc.constantFrom(
      '',
      ...'<>&"{}[],:\\\n0',
      'null',
      '"x"',
      '\uD800',
      '</ReportHost>',
      '<ReportHost>',
    );
    const edits = fc.array(fc.tuple(position, fc.nat(30), insertion), { minLength: 1, maxLength: 3 });
    return fc.assert(
      fc.asyncProperty(edits, async (changes) => {
        const mutated = changes.reduce(
          (all, [at, cut, added]) => all.slice(0, at) + added + all.slice(at + cut),
          text,
        );
        const outcome = await read(mutated).then(
          (report) => report.findings.every((finding) => report.assets.has(finding.assetKey)),
          (error: unknown) => error instanceof InputError || error,
        );
        expect(outcome).toBe(true);
      }),
      { seed: 4, numRuns: 300 },
    );
  });
});
