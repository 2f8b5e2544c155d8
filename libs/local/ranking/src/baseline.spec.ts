import { trivyReport } from '@trisage/testing';
import { Readable } from 'node:stream';
import { readIgnoreFile } from './ignore-file';
import { rank } from './rank';
import { readRankInput } from './rank-input';
import { NO_INTEL } from './rank-intel';

const [A, B] = ['CVE-2099-0001', 'CVE-2099-0002'];
const bytesOf = (text, encoding?) => Readable.from([Buffer.from(text, encoding)]);
const read = (texts, side) =>
  Promise.all(texts.map((text, at) => readRankInput(`${side}${at}`, bytesOf(text))));
const image = (name, ...flaws) => trivyReport(null, name, flaws);

function sarif(...hits) {
  const results = hits.map(([startLine, text, uri = 'src/db.js']) => ({
    ruleId: 'sql-injection',
    level: 'error',
    message: { text: 'A query is built from input.' },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri },
          region: { startLine, snippet: { text } },
        },
      },
    ],
  }));
  return JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'lint' } }, results }] });
}

function nmap(host) {
  const script = `<script id="vulners" output="${A} 7.5"><table key="cpe:/a:x:y:1"><table><elem key="id">${A}</elem><elem key="cvss">7.5</elem><elem key="type">cve</elem></table></table></script>`;
  return `<nmaprun scanner="nmap"><host><status state="up"/><address addr="${host}" addrtype="ipv4"/><ports><port protocol="tcp" portid="22"><state state="open"/>${script}</port></ports></host></nmaprun>`;
}

async function ranked(now, options) {
  const ranking = await rank(await read(now, 'head'), NO_INTEL, {
    now: new Date('2030-01-01'),
    context: {},
    failOn: 'MONITOR',
    informational: true,
    ...options,
  });
  const findings = [];
  for await (const page of ranking.pages()) findings.push(...page);
  return { ...ranking, findings };
}

async function newAmong(now, before) {
  const { findings, gate } = await ranked(now, { baseline: await read(before, 'base') });
  const fresh = findings.filter(({ isNew }) => isNew);
  expect(gate.reached).toBe(fresh.length);
  return fresh.map(({ cveIds, line }) => line ?? cveIds[0]).filter(Boolean);
}

describe('a baseline', () => {
  it.each([
    ['a further CVE', [image('shop:pr', { id: A }, { id: B })], [image('shop:main', { id: A })], [B]],
    [
      'another version',
      [image('shop:pr', { id: A, installed: '1.1.0' })],
      [image('shop:main', { id: A })],
      [],
    ],
    ['another package', [image('shop:pr', { id: A, name: 'door' })], [image('shop:main', { id: A })], [A]],
    ['a renamed build', [image('pr-7/shop', { id: A })], [image('shop', { id: A })], []],
    [
      'a flaw that spreads to another image',
      [image('shop', { id: A }), image('cart', { id: A })],
      [image('shop', { id: A })],
      [A],
    ],
    ['another host', [nmap('192.0.2.2')], [nmap('192.0.2.1')], [A]],
    ['the same host', [nmap('192.0.2.1')], [nmap('192.0.2.1')], []],
    ['shifted code', [sarif([14, 'a()'], [20, 'b()'], [44, 'c()'])], [sarif([10, 'a()'], [40, 'c()'])], [20]],
    ["another image's report", [image('acme/shop', { id: A })], [image('acme/billing', { id: A })], [A]],
    [
      'another checkout folder',
      [sarif([14, 'a()', 'head/db.js'], [20, 'b()', 'head/db.js'], [3, 'a()', 'head/lib/db.js'])],
      [sarif([10, 'a()', 'base/db.js'])],
      [20, 3],
    ],
    [
      'a namesake of a file that was mended',
      [sarif([1, 'a()'], [5, 'b()', 'new/x.js'])],
      [sarif([1, 'a()'], [5, 'b()', 'old/x.js'])],
      [5],
    ],
    ['a longer list', [`${A}\n${B}`], [A], [B]],
    ['a list beside a report', [image('shop', { id: A }, { id: B })], [A], [B]],
  ])('tells what is new in %s', async (_, now, before, expected) => {
    expect(await newAmong(now, before)).toEqual(expected);
  });

  it('says which other name it compared an asset with', async () => {
    const { baseline } = await ranked([image('shop-pr', { id: A })], {
      baseline: await read([image('shop')], 'base'),
    });
    expect(baseline.renamedAssets).toEqual([{ name: 'shop-pr', comparedWith: ['shop'] }]);
  });

  it('does not fail on an old critical CVE that the intelligence cannot rule out', async () => {
    const report = image('shop', { id: A, severity: 'CRITICAL' });
    const gateWith = async (baseline) => (await ranked([report, B], { failOn: 'ACT', baseline })).gate;
    expect((await gateWith(undefined)).notRuledOut).toHaveLength(2);
    expect((await gateWith(await read([report, B], 'base'))).notRuledOut).toEqual([]);
  });
});

describe('an ignore file', () => {
  const entry = (more = '', expires = '2030-01-01') =>
    `- id: ${A.toLowerCase()}\n  reason: Not reachable.\n  expires: ${expires}\n  ${more}\n`;

  it.each([
    [entry(), 1],
    [entry('package: Gate'), 1],
    [entry('package: door'), 0],
    [entry('path: ./app/'), 1],
    [entry('path: .'), 1],
    [entry('path: .\\app\\'), 1],
    [entry('package: " gate "'), 1],
    [entry('path: ap'), 0],
    [entry('', '2029-12-31'), 0],
  ])('reads %j as leaving out %i', async (text, ignored) => {
    const ignore = await readIgnoreFile(bytesOf(text));
    const { leftOut, gate, unusedIgnores } = await ranked([image('shop', { id: A }, { id: B })], { ignore });
    expect([leftOut.ignored, gate.reached, unusedIgnores.length]).toEqual([
      ignored,
      2 - ignored,
      1 - ignored,
    ]);
  });

  it('is the same as Windows saves it, and may hold only comments', async () => {
    const saved = bytesOf(`\uFEFF${entry().replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(await readIgnoreFile(saved)).toEqual(await readIgnoreFile(bytesOf(entry())));
    expect(await readIgnoreFile(bytesOf('# None yet.\n'))).toEqual([]);
  });

  it.each([
    [`- id: ${A}\n  expires: 2030-01-01`, 'entry 1: reason is missing'],
    [`${entry()}- id: ${B}\n  reason: Later.`, 'entry 2: expires is missing'],
    [entry('', '2030-02-30'), 'expires must be a day'],
    [entry('pakage: gate'), '"pakage" is none of'],
    [entry('package:'), 'package must be some text'],
    [A, 'must be a list'],
  ])('refuses %j', async (text, cause) => {
    await expect(readIgnoreFile(bytesOf(text))).rejects.toThrow(cause);
  });
});
