import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { readReport } from '../../read-report';

it("reads an image's packages, and keeps a CPE name only where the package URL says little", async () => {
  const report = await readReport(createReadStream(join(__dirname, 'fixtures/image.json')));
  expect([...report.assets.values()]).toMatchObject([
    { asset: { kind: 'image', name: 'acme/cache' }, reachable: false },
  ]);
  expect([...report.components.values()]).toEqual([
    {
      isWhole: true,
      isScanned: false,
      skipped: [],
      components: [
        {
          purl: 'pkg:deb/debian/libc6@2.31-13?upstream=glibc',
          name: 'libc6',
          version: '2.31-13',
          distro: 'debian-11',
        },
        {
          purl: 'pkg:generic/redis@7.0.7',
          name: 'redis',
          version: '7.0.7',
          cpe: 'cpe:2.3:a:redis:redis:7.0.7:*:*:*:*:*:*:*',
          path: 'usr/local/bin/redis-server',
        },
      ],
    },
  ]);
});
