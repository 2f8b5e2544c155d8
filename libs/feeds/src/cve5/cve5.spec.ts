import { cve5Record, fakeClock, type Publishers, startPublishers, zipOf } from '@trisage/testing';
import { cveIds, feedError, fileOf, idsOf, readAll } from '../fixtures/reading';
import { fetchCve5Delta, fetchCve5Record } from './fetch-cve5';
import { readCve5 } from './read-cve5';

const id = 'CVE-2025-1000';
const records = cveIds(3).map((id) => cve5Record({ id }));
const lines = records.map((record) => JSON.stringify(record));
const members = Object.fromEntries(cveIds(3).map((id, n) => [`cves/2025/1xxx/${id}.json`, lines[n] ?? '']));

describe('readCve5', () => {
  it("merges the issuer's container with the others", async () => {
    const given = cve5Record({
      id,
      published: '2025-01-01',
      updated: '2025-02-01',
      title: 'Gate flaw',
      description: 'A flaw.',
      score: 8.7,
      vector: 'CVSS:4.0/AV:N',
      ssvc: { exploitation: 'PoC', automatable: 'Yes', technicalImpact: 'partial' },
      references: [{ url: 'https://example.com/a', tags: ['vendor-advisory', 'x_refsource_MISC'] }],
    });
    given.containers.adp?.unshift({
      providerMetadata: { shortName: 'other-adp' },
      metrics: [{ cvssV3_1: { baseScore: 7.5 } }],
      problemTypes: [{ descriptions: [{ description: 'CWE-20 Improper Input Validation' }] }],
      references: [{ url: 'https://example.com/a', tags: ['exploit', 'patch'] }],
    });
    expect(await readAll(readCve5, fileOf(given))).toEqual([
      {
        id,
        source: 'cve5',
        rejected: false,
        publishedAt: '2025-01-01T00:00:00.000Z',
        modifiedAt: '2025-02-01T00:00:00.000Z',
        title: 'Gate flaw',
        description: 'A flaw.',
        ratings: [
          { version: '4.0', score: 8.7, vector: 'CVSS:4.0/AV:N', ratedBy: 'acme', primary: true },
          { version: '3.1', score: 7.5, vector: null, ratedBy: 'other-adp', primary: false },
        ],
        ssvc: {
          exploitation: 'poc',
          automatable: true,
          technicalImpact: 'partial',
          assessedOn: '2025-02-01',
        },
        cweIds: ['CWE-94', 'CWE-20'],
        products: [
          {
            vendor: 'Acme',
            product: 'Gate',
            origin: 'issuer',
            fixedIn: ['1.4'],
            affected: [{ from: '1.0', before: '1.4' }],
          },
        ],
        references: [{ url: 'https://example.com/a', tags: ['Vendor Advisory', 'Exploit', 'Patch'] }],
      },
    ]);
  });

  it('describes a rejected record by its reason', async () => {
    const file = fileOf(cve5Record({ id, rejected: true, description: 'A duplicate.' }));
    expect(await readAll(readCve5, file)).toMatchObject([{ rejected: true, description: 'A duplicate.' }]);
  });

  it.each([
    ['an array', JSON.stringify(records, null, 2)],
    ['one record per line', `${lines.join('\r\n')}\r\n\r\n`],
    ['pretty-printed records in a row', records.map((record) => JSON.stringify(record, null, 2)).join('\n')],
    ['the delta zip', zipOf(members)],
    [
      'the release, a zip in a zip',
      zipOf({ 'cves.zip': zipOf({ 'cves/delta.json': '{"new":[]}', ...members }) }),
    ],
  ])('reads %s', async (_name, content) => {
    expect(idsOf(await readAll(readCve5, fileOf(content)))).toEqual(cveIds(3));
  });

  it('skips a broken line and a reserved id', async () => {
    const onSkip = jest.fn();
    const reserved = JSON.stringify({ cveMetadata: { cveId: id, state: 'RESERVED' } });
    const file = fileOf([lines[0], '{"dataType":', reserved, lines[1]].join('\n'));
    expect(idsOf(await readAll(readCve5, file, onSkip))).toEqual(cveIds(2));
    expect(onSkip.mock.calls.flat()).toEqual([
      'feed: line 2: the line is not valid JSON',
      `feed: line 3: ${id} is neither published nor rejected: its state is "RESERVED"`,
    ]);
  });

  const withBadChecksum = zipOf({ [`${id}.json`]: lines[0] ?? '' });
  withBadChecksum.writeUInt32LE(0, withBadChecksum.lastIndexOf('PK\x01\x02') + 16);

  it.each([
    ['a cut last line', lines.join('\n').slice(0, -9), 'feed: line 3: the last line is cut short'],
    ['an empty array', '[]', 'feed: it holds no usable CVE JSON 5 record'],
    ['a cut zip', zipOf(members).subarray(0, -40), 'feed: the zip is corrupt or cut off'],
    ['a zip with a bad checksum', withBadChecksum, `feed/${id}.json: the zip is corrupt`],
    ['a cut record in a zip', zipOf({ [`${id}.json`]: '{"a":' }), `feed/${id}.json: line 1`],
    ['a zip of something else', zipOf({ 'notes.txt': 'Hello' }), 'feed: it holds no usable'],
  ])('refuses %s', async (_name, content, message) => {
    await expect(readAll(readCve5, fileOf(content))).rejects.toEqual(feedError(message));
  });
});

describe('fetching CVE JSON 5', () => {
  const clock = fakeClock('2026-01-15');
  let publishers: Publishers;
  beforeEach(async () => void (publishers = await startPublishers({ cve5: records })));
  afterEach(() => publishers.close());

  it.each([
    ['CVE-2020-0040', '/2020/0xxx/'],
    ['CVE-2026-21419', '/2026/21xxx/'],
  ])('finds %s in %s', async (id, folder) => {
    publishers.data.cve5 = [cve5Record({ id })];
    expect(await fetchCve5Record(`${publishers.urls.cve5}/`, id.toLowerCase(), clock)).toMatchObject({ id });
    expect(publishers.requests[0]?.path).toContain(folder);
  });

  it('gives null for an unknown id', async () => {
    expect(await fetchCve5Record(publishers.urls.cve5, 'CVE-2025-9999', clock)).toBeNull();
  });

  it('lists the new and the updated ids with one request', async () => {
    expect(await fetchCve5Delta(publishers.urls.cve5, clock)).toEqual(cveIds(3));
    expect(publishers.requests).toHaveLength(1);
  });

  it('refuses a sign-in page', async () => {
    publishers.failNext('/cves/', 'html', 2);
    await expect(fetchCve5Record(publishers.urls.cve5, id, clock)).rejects.toEqual(feedError('HTML'));
    await expect(fetchCve5Delta(publishers.urls.cve5, clock)).rejects.toEqual(
      feedError('delta.json: this is not'),
    );
  });
});
