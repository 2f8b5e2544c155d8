import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '@trisage/scanner-parsers';
import { nessusReport, trivyReport, vexDocument, WORKSPACE_ROOT } from '@trisage/testing';
import { LIMITS, MAX_BODY_NESTING, MAX_NESTING } from '@trisage/text-streams';
import { newAsset } from '../assets/asset';
import { AssetDirectory } from '../assets/asset-directory';
import { readInventory } from '../assets/inventory';
import { readVex } from '../decisions/vex-document';
import { VexIndex } from '../decisions/vex-index';
import { matchReportToAssets, nameAssets } from '../reports/match-assets';
import { prepareReport } from '../reports/prepare-report';

const CSV_HEADER = 'Plugin ID,CVE,Risk,Host,Protocol,Port,Name\n';
const listOf = (length, item) => Array.from({ length }, (_, at) => item(at));
const cve = (at) => `CVE-2099-${1000 + at}`;
const bytesOf = (text) => Readable.from([Buffer.from(text)]);
const inventory = (text) => readInventory(text, Readable.from([text]));
const host = (items) => nessusReport(null, [{ ip: '192.0.2.1', items }]);
const rows = (count, row) => CSV_HEADER + listOf(count, row).join('\n');

async function take(text) {
  const report = prepareReport(await readReport(bytesOf(text)));
  const options = { filename: 'scan', receivedAt: '2026-07-02T09:00:00.000Z' };
  let lastId = 0;
  const create = (ref) => newAsset(++lastId, ref.kind, ref);
  const steps = matchReportToAssets(
    report,
    nameAssets(report, options).covered,
    options,
    new AssetDirectory(),
    create,
  );
  for (let step = steps.next(); ; step = steps.next())
    if (step.done) return step.value.map((scan) => scan.sightings());
}

function vex(products) {
  const statement = {
    vulnerability: { name: cve(0) },
    status: 'fixed',
    products: listOf(products, (at) => `pkg:npm/p${at}`),
  };
  return readVex(bytesOf(JSON.stringify(vexDocument([statement]))));
}

const original = structuredClone(LIMITS);
afterEach(() => void Object.assign(LIMITS, structuredClone(original)));

it.each([
  [
    'assets',
    'XML',
    (n) =>
      take(
        nessusReport(
          null,
          listOf(n, (at) => ({ ip: `192.0.2.${at}` })),
        ),
      ),
  ],
  ['assets', 'CSV', (n) => take(rows(n, (at) => `1,,High,h${at},tcp,1,Old`))],
  ['assets', 'an inventory', (n) => inventory(`host,owner\n${listOf(n, (at) => `h${at},Ops`).join('\n')}`)],
  ['findings', 'CSV', (n) => take(rows(n, (at) => `1,,High,h${at % 2},tcp,${at},Old`))],
  [
    'findings',
    'JSON',
    (n) =>
      take(
        trivyReport(
          null,
          'shop:1',
          listOf(n, (at) => ({ id: cve(at) })),
        ),
      ),
  ],
  ['assetFindings', 'XML', (n) => take(host(listOf(n, (at) => ({ plugin: at + 1 }))))],
  [
    'assetNames',
    'an inventory',
    (n) => inventory(`host,owner,ip\nweb,Ops,${listOf(n, (at) => `192.0.2.${at}`).join(' ')}`),
  ],
  ['assetTags', 'an inventory', (n) => inventory(`host,tags\nweb,${listOf(n, (at) => `t${at}`).join('|')}`)],
  ['findingIds', 'XML', (n) => take(host([{ plugin: 1, cves: listOf(n, cve) }]))],
  ['findingIds', 'CSV', (n) => take(rows(n, (at) => `1,${cve(at)},High,web,tcp,1,Old`))],
  ['assetIds', 'XML', (n) => take(host(listOf(n, (at) => ({ plugin: at + 1, cves: [cve(at)] }))))],
  ['rivalRules', 'XML', (n) => take(host(listOf(n, (at) => ({ plugin: at + 1, cves: [cve(0)] }))))],
  ['rules', 'XML', (n) => take(host(listOf(n, (at) => ({ plugin: at + 1 }))))],
  ['columns', 'an inventory', (n) => inventory(`host${',tag'.repeat(n - 1)}\nweb,prod`)],
  ['vexClaims', 'VEX', vex],
  [
    'vexComparisons',
    'VEX',
    async (n) =>
      new VexIndex(await vex(n)).candidates(
        [cve(0)],
        newAsset(1, 'host', { name: 'web', aliases: [], addresses: [] }),
      ),
  ],
])('takes %s up to the limit in %s, and names the limit beyond it', async (limit, _input, readOfSize) => {
  LIMITS[limit].most = 8;
  await readOfSize(8);
  await expect(readOfSize(9)).rejects.toMatchObject({
    name: 'InputTooLargeError',
    message: expect.stringContaining(`limit of 8 ${LIMITS[limit].of}`),
  });
});

it("limits the characters of a report's rules, and counts a repeated text once", async () => {
  LIMITS.ruleChars.most = 5_000;
  const solution = 'Patch it. '.repeat(300);
  await take(host([1, 2].map((port) => ({ plugin: 1, port, solution }))));
  await expect(take(host([1, 2].map((plugin) => ({ plugin, solution }))))).rejects.toThrow(
    '5,000 characters',
  );
});

it('refuses a small file whose findings repeat more ids than its size allows', async () => {
  const bom = (size) =>
    JSON.stringify({
      bomFormat: 'CycloneDX',
      vulnerabilities: [
        {
          id: cve(0),
          references: listOf(size, (at) => ({ id: cve(at) })),
          affects: listOf(size, (at) => ({ ref: `pkg:npm/p${at}@1` })),
        },
      ],
    });
  LIMITS.repeatedIds.most = 100;
  await take(bom(15));
  await expect(take(bom(30))).rejects.toThrow('100 repeated ids');
});

it('stops reading a CSV of 500,000 hosts soon after the limit', async () => {
  LIMITS.assets.most = 1_000;
  let sent = 0;
  async function* file() {
    yield Buffer.from(CSV_HEADER);
    while (sent < 500_000) yield Buffer.from(listOf(1_000, () => `1,,High,h${sent++},tcp,1,Old\n`).join(''));
  }
  await expect(readReport(file())).rejects.toThrow('1,000 assets');
  expect(sent).toBeLessThan(50_000);
});

it('states every limit in the manual', () => {
  const page = readFileSync(join(WORKSPACE_ROOT, 'docs/limits.md'), 'utf8').toLowerCase();
  const stated = [...page.matchAll(/^\| ([\d,]+) \| (.*) \|$/gm)].map(([, most, of]) => [most, of]);
  expect(stated).toEqual([
    [`${MAX_NESTING}`, 'levels of nesting in a json or xml file'],
    [`${MAX_BODY_NESTING}`, "levels of nesting in a request's json body"],
    ...Object.values(LIMITS).map(({ most, of }) => [most.toLocaleString('en'), of.toLowerCase()]),
  ]);
});
