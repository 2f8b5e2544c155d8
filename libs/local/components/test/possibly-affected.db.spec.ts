import { CvesModule } from '@trisage/local/cves';
import { FindingsModule } from '@trisage/local/findings';
import { ImportsModule } from '@trisage/local/imports';
import { localServer } from '@trisage/local/server';
import { WebhooksModule } from '@trisage/local/webhooks';
import { eventually, nvdCve, nvdPage, Receiver, sbom } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const app = TestServer.use(localServer([ImportsModule, FindingsModule, CvesModule, WebhooksModule]));

const CVE = 'CVE-2024-0100';
const nmap = (hosts) =>
  `<nmaprun start="1700000000">${Object.entries(hosts)
    .map(
      ([address, cpe]) =>
        `<host><status state="up"/><address addr="${address}"/><ports><port protocol="tcp" portid="80"><state state="open"/><service name="http"><cpe>${cpe}</cpe></service></port></ports></host>`,
    )
    .join('')}</nmaprun>`;
const possibly = async (id) => (await app.get(`/api/cves/${id}`)).possiblyAffected.map(({ asset }) => asset);
const announced = async () => (await app.get('/api/changes')).possiblyAffected;

it('lists the assets whose products a CVE names, makes no finding, and tells once when it is exploited', async () => {
  const receiver = await Receiver.start();
  try {
    await app.post('/api/webhooks', {
      name: 'told',
      type: 'generic',
      url: receiver.url('/hook'),
      events: ['cve.possibly_affected'],
    });
    const range = {
      vulnerable: true,
      criteria: 'cpe:2.3:a:acme:gate:*:*:*:*:*:*:*:*',
      versionStartIncluding: '2.0',
      versionEndExcluding: '2.10',
    };
    const platform = { vulnerable: false, criteria: 'cpe:2.3:o:acme:system:*:*:*:*:*:*:*:*' };
    await app.sync({ 'nvd.json': nvdPage([nvdCve({ id: CVE, cpes: [range, platform] })]) });
    await app.import(
      nmap({
        '192.0.2.1': 'cpe:/a:acme:gate:2.9',
        '192.0.2.2': 'cpe:/a:acme:gate:2.10',
        '192.0.2.3': 'cpe:/a:other:gate:2.9',
        '192.0.2.4': 'cpe:/o:acme:system:2.9',
      }),
    );
    expect(await possibly(CVE)).toEqual(['192.0.2.1']);
    expect(await app.get(`/api/findings?cve=${CVE}`)).toMatchObject({ total: 0 });
    expect(await announced()).toEqual([]);

    await app.addToKev(CVE);
    const expected = { cveId: CVE, assets: ['192.0.2.1'], reason: expect.stringContaining('CISA KEV') };
    await eventually(async () => expect(await announced()).toMatchObject([expected]));
    await eventually(() => expect(receiver.received).toHaveLength(1));

    await app.import(nmap({ '192.0.2.1': 'cpe:/a:acme:gate:2.9', '192.0.2.5': 'cpe:/a:acme:gate:2.0' }));
    await eventually(() => expect(receiver.received).toHaveLength(2));
    expect(receiver.received.map(({ body }) => body.match(/192\.0\.2\.\d/g).at(-1))).toEqual([
      '192.0.2.1',
      '192.0.2.5',
    ]);
    expect(await announced()).toMatchObject([{ assetCount: 2 }]);
  } finally {
    await receiver.stop();
  }
});

it('does the same for a CVE that is entered by hand, with its products or package URLs', async () => {
  await app.import(sbom('old', ['pkg:npm/zero-day@1.0.0']));
  await app.import(sbom('new', ['pkg:npm/zero-day@1.2.0', 'pkg:pypi/zero-day@1.0.0']));
  await app.import(nmap({ '192.0.2.9': 'cpe:/a:apache:http_server:2.4.49' }));
  const affectedProducts = ['pkg:npm/zero-day <1.2', 'Apache HTTP Server 2.4.49'];
  await app.post('/api/cves/ingest', { id: 'CVE-2024-0101', affectedProducts, exploited: true });
  expect(await possibly('CVE-2024-0101')).toEqual(['192.0.2.9', 'old']);
  await eventually(async () =>
    expect(await announced()).toContainEqual(
      expect.objectContaining({ cveId: 'CVE-2024-0101', assetCount: 2 }),
    ),
  );
});
