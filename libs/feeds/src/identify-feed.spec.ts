import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import {
  cve5Record,
  enisaDump,
  epssCsv,
  exploitDbCsv,
  kevCatalog,
  kevCsv,
  kevEntry,
  metasploitModules,
  nucleiIndex,
  nvdCve,
  nvdPage,
  vulnCheckKev,
  zipOf,
} from '@trisage/testing';
import { cveIds, feedError, fileOf } from './fixtures/reading';
import { identifyFeed } from './identify-feed';
import { FEED_IDS } from './registry';

const id = 'CVE-2025-1000';
const ids = cveIds(100);
const nvd = nvdPage(ids.map((id) => nvdCve({ id })));
const kev = kevCatalog(ids.map((id) => kevEntry({ id })));
const cve5 = cve5Record({ id, description: 'Long. '.repeat(5000) });
const reversed = (value: object) => Object.fromEntries(Object.entries(value).reverse());

describe('identifyFeed', () => {
  it.each([
    ['nvd', 'a page', nvd],
    ['nvd', 'an empty page', nvdPage([])],
    ['nvd', 'reversed keys', reversed(nvd)],
    ['cve5', 'a record', cve5],
    ['cve5', 'an array with reversed keys', [reversed(cve5)]],
    ['kev', 'JSON', kev],
    ['kev', 'reversed keys', reversed(kev)],
    ['kev', 'CSV', kevCsv([kevEntry({ id })])],
    ['enisa', 'JSON', enisaDump({}, { [id]: '2026-01-15' })],
    ['vulncheck', 'JSON', vulnCheckKev({ [id]: '2026-01-15' })],
    ['epss', 'CSV', epssCsv('2026-01-15', { [id]: 0.5 })],
    ['exploitdb', 'CSV', exploitDbCsv(ids)],
    ['metasploit', 'JSON', metasploitModules(ids)],
    ['nuclei', 'lines', nucleiIndex(ids)],
    [null, 'nothing', ''],
    [null, 'a list of ids', ids.join('\n')],
    [null, 'a report with EPSS scores', `Host,Port,Name,Risk,CVE,EPSS\na,1,b,High,${id},0.5\n`],
    [null, "Exploit-DB's shellcodes", 'id,file,description,date_published,size,codes\n'],
    [null, 'an SBOM', { bomFormat: 'CycloneDX', vulnerabilities: [{ id }] }],
    [
      null,
      'a schema',
      { $schema: 'http://json-schema.org/draft-07/schema#', properties: { cveMetadata: {} } },
    ],
    [null, 'notes that quote a feed', 'Look for "format": "NVD_CVE".'],
  ])('says %s for %s, however it is stored', async (feed, _name, content) => {
    const pretty = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
    for (const stored of [content, gzipSync(pretty), Buffer.from(`\uFEFF${pretty}`, 'utf16le')]) {
      expect(await identifyFeed(fileOf(stored))).toBe(feed);
    }
  });

  it.each([
    ['vulncheck', { 'list.json': JSON.stringify(vulnCheckKev({ [id]: '2026-01-15' })) }],
    ['nvd', { 'nvdcve-2.0-2025.json': JSON.stringify(nvd) }],
    ['cve5', { 'README.md': 'Hello', [`deltaCves/${id}.json`]: JSON.stringify(cve5) }],
    ['cve5', { 'cves.zip': zipOf({ [`${id}.json`]: JSON.stringify(cve5) }) }],
    [null, { 'README.md': 'Hello' }],
  ])('says %s for a zip', async (feed, members) => {
    expect(await identifyFeed(fileOf(zipOf(members)))).toBe(feed);
  });

  it('reads only the head', async () => {
    const chunk = Buffer.from(nucleiIndex(ids));
    let chunks = 0;
    async function* open() {
      while (++chunks < 1000) yield chunk;
    }
    expect(await identifyFeed({ name: 'feed', open })).toBe('nuclei');
    expect(chunks).toBeLessThan(5);
  });

  it('refuses a gzip that is corrupt at the start', async () => {
    const file = fileOf(gzipSync(JSON.stringify(nvd)).fill(0xff, 10, 40), 'bad.gz');
    await expect(identifyFeed(file)).rejects.toEqual(feedError(/^bad\.gz: .*corrupt/));
  });

  it('knows every source that has a folder', () => {
    const shared = ['exploited', 'exploits', 'files', 'fixtures', 'knowledge', 'network', 'records'];
    const folders = readdirSync(__dirname).filter((name) => !name.includes('.') && !shared.includes(name));
    expect([...FEED_IDS].sort()).toEqual(folders.sort());
  });
});
