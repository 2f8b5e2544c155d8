import { gzipSync } from 'node:zlib';
import { nvdCve, type NvdCveValues, nvdPage, zipOf } from '@trisage/testing';
import { cveIds, feedError, fileOf, idsOf, readAll } from '../fixtures/reading';
import { readNvd } from './read-nvd';

const id = 'CVE-2025-1000';
const GATE = 'cpe:2.3:a:acme:gate:*:*:*:*:*:*:*:*';
const pageOf = (count: number) => nvdPage(cveIds(count).map((id) => nvdCve({ id })));

async function recordOf(values: Omit<NvdCveValues, 'id'>) {
  const [record] = await readAll(readNvd, fileOf(nvdPage([nvdCve({ id, ...values })])));
  return record;
}

describe('readNvd', () => {
  it('reads a whole record', async () => {
    const record = await recordOf({
      published: '2025-01-02T03:04:05.600',
      lastModified: '2025-02-01',
      description: 'A flaw.',
      score: 5,
      vector: 'AV:N/AC:L/Au:N/C:N/I:N/A:P',
      ssvc: { exploitation: 'Active', automatable: 'no', technicalImpact: 'total' },
      cwes: ['NVD-CWE-noinfo', 'CWE-79', 'NVD-CWE-Other', 'CWE-79'],
      cpes: [
        { vulnerable: true, criteria: GATE, versionEndExcluding: '1.4' },
        { vulnerable: false, criteria: 'cpe:2.3:o:linux:linux_kernel:-:*:*:*:*:*:*:*' },
        { vulnerable: true, criteria: GATE, versionEndExcluding: '2.1' },
      ],
      affected: [{ vendor: 'Acme', product: 'Gate', versions: [{ lessThan: '1.4', status: 'affected' }] }],
      references: [
        { url: 'https://example.com/a', tags: ['Patch'] },
        { url: 'javascript:void(0)' },
        { url: 'https://example.com/a', tags: ['Exploit', 'Patch'] },
      ],
    });
    expect(record).toEqual({
      id,
      source: 'nvd',
      rejected: false,
      publishedAt: '2025-01-02T03:04:05.600Z',
      modifiedAt: '2025-02-01T00:00:00.000Z',
      title: null,
      description: 'A flaw.',
      ratings: [
        {
          version: '2.0',
          score: 5,
          vector: 'AV:N/AC:L/Au:N/C:N/I:N/A:P',
          ratedBy: 'nvd@nist.gov',
          primary: true,
        },
      ],
      ssvc: {
        exploitation: 'active',
        automatable: false,
        technicalImpact: 'total',
        assessedOn: '2025-02-01',
      },
      cweIds: ['CWE-79'],
      products: [
        {
          vendor: 'acme',
          product: 'gate',
          origin: 'cpe',
          fixedIn: ['1.4', '2.1'],
          affected: [{ before: '1.4' }, { before: '2.1' }],
        },
        {
          vendor: 'Acme',
          product: 'Gate',
          origin: 'issuer',
          fixedIn: ['1.4'],
          affected: [{ before: '1.4' }],
        },
      ],
      references: [{ url: 'https://example.com/a', tags: ['Patch', 'Exploit'] }],
    });
  });

  it('marks a rejected record', async () => {
    expect(await recordOf({ rejected: true })).toMatchObject({ rejected: true, ratings: [], products: [] });
  });

  it('drops a score outside the scale', async () => {
    expect((await recordOf({ score: 98 }))?.ratings).toEqual([]);
  });

  it('keeps 20 fixed versions of a product', async () => {
    const cpes = Array.from({ length: 30 }, (_, n) => ({ criteria: GATE, versionEndExcluding: `1.${n}` }));
    expect((await recordOf({ cpes }))?.products[0]?.fixedIn).toHaveLength(20);
  });

  it.each([
    ['gzipped', gzipSync(JSON.stringify(pageOf(600)))],
    ['pretty-printed', JSON.stringify(pageOf(600), null, 2)],
    ['with its keys reversed', Object.fromEntries(Object.entries(pageOf(600)).reverse())],
    ['zipped', zipOf({ 'README.txt': 'Hello', 'renamed.json': JSON.stringify(pageOf(600)) })],
  ])('reads a file that is %s', async (_name, content) => {
    expect(idsOf(await readAll(readNvd, fileOf(content)))).toEqual(cveIds(600));
  });

  it('accepts a page with no results', async () => {
    expect(await readAll(readNvd, fileOf(nvdPage([])))).toEqual([]);
  });

  it('skips an invalid record and spares the rest', async () => {
    const onSkip = jest.fn();
    const page = nvdPage([nvdCve({ id: 'CVE-25' }), nvdCve({ id })]);
    expect(idsOf(await readAll(readNvd, fileOf(page, 'page.json'), onSkip))).toEqual([id]);
    expect(onSkip.mock.calls).toEqual([['page.json: line 1, entry 1: "CVE-25" is not a CVE id']]);
  });

  it.each([
    ['an empty file', '', 'the file is empty'],
    ['an HTML page', '<!DOCTYPE html><p>{"a":1}', 'HTML'],
    ['other JSON', { hello: 1 }, 'no usable NVD 2.0 record'],
    ["another of NVD's APIs", { ...nvdPage([]), format: 'NVD_CPE' }, 'not a file of NVD CVE records'],
    ['cut JSON', JSON.stringify(pageOf(3)).slice(0, -30), 'line 1: the file ends inside'],
    ['cut gzip', gzipSync(JSON.stringify(pageOf(3))).subarray(0, -5), 'cut off'],
    ['missing entries', { ...pageOf(2), resultsPerPage: 3 }, 'says 3, but "vulnerabilities" holds 2'],
    [
      'only invalid records',
      nvdPage([{ ...nvdCve({ id }), lastModified: 'soon' }]),
      'no valid "lastModified"',
    ],
  ])('refuses %s', async (_name, content, cause) => {
    const reading = readAll(readNvd, fileOf(content, 'page.json'), () => {});
    await expect(reading).rejects.toEqual(feedError(new RegExp(`^page.json: .*${cause}`)));
  });
});
