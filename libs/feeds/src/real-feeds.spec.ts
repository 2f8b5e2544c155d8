import { dirname, relative } from 'node:path';
import { cveKey } from '@trisage/cve-model';
import { hasSharedData, sharedPath } from '@trisage/testing';
import { noSkips, readAll } from './fixtures/reading';
import {
  exploitReaders,
  fileAt,
  identifyFeed,
  listFeedFiles,
  readEpss,
  readKev,
  recordReaders,
} from './index';

const feed = (path: string) => fileAt(sharedPath('feeds', path));

(hasSharedData() ? describe : describe.skip)('the real feeds', () => {
  it('are told from the other files', async () => {
    const counts: Record<string, number> = {};
    for (const file of await listFeedFiles(sharedPath('feeds'))) {
      const id = await identifyFeed(file);
      const key = `${id} in ${dirname(relative(sharedPath('feeds'), file.name))}`;
      if (id) counts[key] = (counts[key] ?? 0) + 1;
    }
    expect(counts).toEqual({
      'attack in actors': 1,
      'misp-actors in actors': 1,
      'techniques in actors': 2,
      'ransomware in actors/ransomware-vulnerability-matrix': 8,
      'iocs in iocs/eset': 25,
      'osv in advisories': 2,
      'cwe in advisories': 1,
      'cve5 in cve5': 3,
      'epss in epss': 6,
      'exploitdb in exploits': 1,
      'metasploit in exploits': 1,
      'nuclei in exploits': 1,
      'kev in kev': 4,
      'nvd in nvd': 1,
      'nvd in nvd/converted': 2,
      'nvd in nvd/feeds': 4,
      'nvd in nvd/pages': 19,
    });
  });

  it('do not include any scanner report', async () => {
    const reports = await listFeedFiles(sharedPath('scans'));
    const ids = await Promise.all(reports.map(identifyFeed));
    expect(reports.filter((_report, index) => ids[index]).map(({ name }) => name)).toEqual([]);
  });

  it.each([
    ['nvd', 'nvd/feeds/nvdcve-2.0-recent-2026-08-22.json.gz', 4691],
    ['nvd', 'nvd/feeds/nvdcve-2.0-2003.json.gz', 1555],
    ['nvd', 'nvd/kev-cves.json.gz', 685],
    ['nvd', 'nvd/converted/kev-cves.json.gz', 664],
    ['cve5', 'cve5/cvelistV5-kev.ndjson.gz', 865],
    ['cve5', 'cve5/vulnrichment.ndjson.gz', 1315],
  ] as const)('hold their %s records: %s', async (source, path, count) => {
    expect(await readAll(recordReaders[source], feed(path))).toHaveLength(count);
  });

  it('hold SSVC values and rejections', async () => {
    const records = await readAll(recordReaders.cve5, feed('cve5/cvelistV5-sample.ndjson.gz'));
    expect(records).toHaveLength(9668);
    expect(records.filter(({ ssvc }) => ssvc)).toHaveLength(5966);
    expect(records.filter(({ rejected }) => rejected)).toHaveLength(156);
  });

  it('hold the same KEV entries in JSON and CSV', async () => {
    const json = await readKev(feed('kev/known_exploited_vulnerabilities.json'), noSkips);
    const csv = await readKev(feed('kev/known_exploited_vulnerabilities.csv'), noSkips);
    expect([json.day, csv.day, json.entries.length]).toEqual(['2026-08-21', '2026-08-21', 1674]);
    expect(csv.entries).toEqual(json.entries);
  });

  it('hold EPSS scores', async () => {
    const { day, keys, scores } = await readEpss(feed('epss/epss-retrieved-2026-08-16.csv.gz'), noSkips);
    expect([day, keys.length]).toEqual(['2026-08-16', 360_142]);
    expect(scores[keys.indexOf(cveKey('CVE-2021-44228'))]).toBe(0.99999);
  });

  it.each([
    ['exploitdb', 'exploitdb-files_exploits.csv.gz', 24_528],
    ['metasploit', 'modules_metadata_base.json.gz', 3114],
    ['nuclei', 'nuclei-cves.json.gz', 3105],
  ] as const)('hold the CVEs of %s', async (index, name, count) => {
    expect((await exploitReaders[index](feed(`exploits/${name}`), noSkips)).byCve.size).toBe(count);
  });
});
