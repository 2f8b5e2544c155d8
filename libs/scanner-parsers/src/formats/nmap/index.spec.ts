import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { readReport } from '../../index';
import { nmap } from './index';

const readFixture = (name: string) => readReport(createReadStream(join(__dirname, 'fixtures', name)));
const readText = (text: string) => readReport(Readable.from([Buffer.from(text)]));
const readRun = (args: string, content = '') => readText(`<nmaprun args='nmap ${args}'>${content}</nmaprun>`);
const host = (status: string, content = '') =>
  `<host><status ${status}/><address addr="192.0.2.1"/>${content}</host>`;
const DOWN = host('state="down"');

describe('Nmap', () => {
  it('reads listed CVEs and vulnerable results, and nothing that an exploit printed', async () => {
    const { findings, warnings } = await readFixture('many.xml');
    expect(findings).toMatchObject([
      {
        location: '22/tcp',
        rule: 'CVE-2018-15473',
        severity: 'medium',
        cvssScore: 5.3,
        installedVersion: '7.4',
      },
      { location: '443/tcp', title: 'Memory can be read', cveIds: ['CVE-2014-0160'], severity: 'high' },
      {
        location: '',
        rule: 'smb-vuln-ms17-010:CVE-2017-0143',
        severity: 'high',
        cvssScore: 9.3,
        cvssVector: 'AV:N/AC:M/Au:N/C:C/I:C/A:C',
      },
    ]);
    expect(warnings).toEqual([expect.stringContaining('"likely vulnerable": 1')]);
    expect(JSON.stringify(findings)).not.toContain('hunter2');
  });

  it('reads vulners output that has no tables', async () => {
    const script = '<script id="vulners" output="cpe:/a:b:c:&#xa;&#x9;CVE-2017-15906&#x9;5.0&#x9;link"/>';
    const { findings } = await readRun(
      '',
      host('state="up"', `<ports><port portid="22">${script}</port></ports>`),
    );
    expect(findings).toMatchObject([{ cveIds: ['CVE-2017-15906'], cvssScore: 5 }]);
  });

  it('does not take a failed lookup for a clean host', async () => {
    const script = '<script id="vulners" output="ERROR: Script execution failed"/>';
    const { assets, warnings } = await readRun(
      '',
      host('state="up"', `<ports><port portid="22">${script}</port></ports>`),
    );
    expect(assets.get('192.0.2.1')?.reachable).toBe(false);
    expect(warnings).toEqual([expect.stringContaining('the vulners script failed: 1')]);
  });

  it('covers the hosts that answered', async () => {
    expect([...(await readFixture('many.xml')).assets.values()]).toMatchObject([
      {
        asset: {
          name: 'shop.example.com',
          addresses: ['192.0.2.7'],
          os: 'Linux 5.4',
          attributes: { mac: '00:00:5e:00:53:01' },
        },
        scannedAt: '2026-12-01T10:01:00.000Z',
        reachable: true,
      },
      { asset: { name: '192.0.2.8' }, reachable: false },
    ]);
  });

  it.each([
    ['192.0.2.1 198.51.100.0/24', DOWN, [false]],
    ['-iL hosts.txt', DOWN, [false]],
    ['-iL hosts.txt', DOWN.repeat(65), []],
    ['192.0.2.1-9', DOWN, []],
    [
      '-Pn 192.0.2.1',
      host('state="up" reason="user-set"', '<ports><extraports state="filtered"/></ports>'),
      [false],
    ],
    [
      '-Pn 192.0.2.1',
      host('state="up" reason="user-set"', '<ports><extraports state="closed"/></ports>'),
      [true],
    ],
  ])('judges a silent address after %s (%#)', async (args, content, reachable) => {
    expect([...(await readRun(args, content)).assets.values()].map((coverage) => coverage.reachable)).toEqual(
      reachable,
    );
  });

  it('names the policy after the scripts and ports', async () => {
    expect((await readFixture('many.xml')).policy).toBe('scripts vuln vulners; ports tcp:22,443; versions');
    expect((await readFixture('empty.xml')).policy).toBe('scripts none; ports tcp:22,443');
  });

  it.each([
    ['--script=nse/vulners.nse -oX monday.xml', 'scripts vulners; ports none'],
    ['--script "vuln and safe"', 'scripts vuln and safe; ports none'],
    ['-sCV --script-args mincvss=7.0', 'scripts default; ports none; versions; CVSS from 7'],
  ])('reads the policy of %s', async (args, policy) => {
    expect((await readRun(args)).policy).toBe(policy);
  });

  it("does not claim Masscan's reports", () => {
    expect(nmap.detect('<nmaprun scanner="masscan">')).toBe(false);
  });
});
