import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { formats } from '@trisage/scanner-parsers';
import { WORKSPACE_ROOT } from '@trisage/testing';
import { buildSync } from 'esbuild';

const FORMATS = join(WORKSPACE_ROOT, 'libs/scanner-parsers/src/formats');
const samples = readdirSync(FORMATS, { recursive: true }).filter((path) => /fixtures\/./.test(path));
let found;

beforeAll(() => {
  const [program] = buildSync({
    entryPoints: [join(__dirname, 'fixtures/measure.ts')],
    tsconfig: join(WORKSPACE_ROOT, 'tsconfig.base.json'),
    bundle: true,
    platform: 'node',
    write: false,
  }).outputFiles;
  const args = ['--max-old-space-size=96', '-', ...samples];
  found = JSON.parse(execFileSync(process.execPath, args, { input: program.text, cwd: FORMATS }).toString());
});

it('has samples of every format to grow', () => {
  expect(new Set(samples.map((path) => path.split('/')[0]))).toEqual(new Set(formats.map(({ id }) => id)));
});

it('reads each dimension of each format, and each pair, at linear cost, but for the ids that findings repeat', () => {
  expect(found.formats).toEqual({
    // A finding is made for each package on each resource, up to the limits.
    'aws/fixtures/security-hub.json': [
      '/Findings/Resources × /Findings/Vulnerabilities',
      '/Findings/Resources × /Findings/Vulnerabilities/Id ids',
      '/Findings/Resources × /Findings/Vulnerabilities/VulnerablePackages',
      '/Findings/Vulnerabilities/Id ids × /Findings/Vulnerabilities/VulnerablePackages',
    ],
    'cyclonedx/fixtures/image.json': ['/vulnerabilities/affects × /vulnerabilities/id ids'],
    'sarif/fixtures/code.sarif': [
      '/runs/results × /runs/tool/extensions/rules/properties/tags',
      '/runs/results/locations × /runs/tool/extensions/rules/properties/tags',
    ],
  });
});

it.each(['cyclonedx', 'sarif'])('refuses to repeat 16 million ids of a %s report, within 96 MB', (format) => {
  expect(found.refusals[format]).toMatch(/over the limit of 1,000,000 ids/);
});

it('matches assets, records findings, reads inventories and applies VEX at linear cost', () => {
  expect(found.model).toEqual([]);
});
