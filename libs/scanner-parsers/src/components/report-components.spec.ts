import { nessusReport, sbom } from '@trisage/testing';
import { Readable } from 'node:stream';
import { readReport } from '../read-report';

async function componentsOf(text) {
  const { components } = await readReport(Readable.from([Buffer.from(text)]));
  return [...components.values()].flatMap((list) => list.components);
}

const [NGINX, PHP] = ['cpe:/a:nginx:nginx:1.19.0', 'cpe:/a:php:php:5.6.40'];

it.each([
  [
    "Nessus's tags and its list of CPE names",
    nessusReport(null, [
      { ip: '192.0.2.1', items: [{ plugin: 45590, severity: 0, output: `Matched:\n  ${PHP} -> PHP` }] },
    ]).replace('<HostProperties>', `$&<tag name="cpe-0">${NGINX}</tag>`),
  ],
  [
    "OpenVAS's details of a host",
    `<report><scan_start></scan_start><results></results><host><ip>192.0.2.1</ip>${[NGINX, PHP]
      .map((cpe) => `<detail><name>App</name><value>${cpe}</value></detail>`)
      .join('')}</host></report>`,
  ],
  [
    "OpenVAS's CSV",
    `IP,Port,CVSS,Severity,NVT Name,Specific Result,NVT OID,Product Detection Result
192.0.2.1,80,5.0,Medium,Old nginx,,1.3.6.1.4.1.25623.1.0.1,Product: ${NGINX}
192.0.2.1,,0.0,Log,CPE Inventory,192.0.2.1|${PHP},1.3.6.1.4.1.25623.1.0.810002,
`,
  ],
])('keeps the products in %s', async (_name, text) => {
  expect(await componentsOf(text)).toEqual([
    { purl: null, name: 'nginx', version: '1.19.0', cpe: NGINX },
    { purl: null, name: 'php', version: '5.6.40', cpe: PHP },
  ]);
});

it("keeps Trivy's packages that have no flaw, with their sources", async () => {
  const purl = 'pkg:deb/debian/zlib1g@1.2.13-1?distro=debian-12.5&epoch=1';
  const source = { SrcName: 'zlib', SrcEpoch: 1, SrcVersion: '1.2.13', SrcRelease: '1' };
  const Packages = [{ Name: 'zlib1g', Identifier: { PURL: purl }, ...source }];
  const Results = [{ Target: 'shop (debian 12.5)', Class: 'os-pkgs', Type: 'debian', Packages }];
  expect(await componentsOf(JSON.stringify({ SchemaVersion: 2, ArtifactName: 'shop:1', Results }))).toEqual([
    { purl, name: 'zlib1g', version: '1.2.13-1', source: { name: 'zlib', version: '1:1.2.13-1' } },
  ]);
});

it.each([
  ['any tool', 'acme', true],
  ['cdxgen, which lists the sources beside them', 'cdxgen', undefined],
])('judges system packages without sources from %s', async (_name, name, expected) => {
  const bom = JSON.parse(
    sbom(
      'image',
      Array.from({ length: 10 }, (_, at) => `pkg:deb/debian/lib${at}@1-1`),
    ),
  );
  bom.metadata.tools = [{ name }];
  expect((await componentsOf(JSON.stringify(bom)))[0].isSourceUnknown).toBe(expected);
});
