import { WORKSPACE_ROOT } from '@trisage/testing';
import { execFileSync, spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const LIBRARIES = [
  'cve-model',
  'tris-scoring',
  'actor-intel',
  'chain-facts',
  'scanner-parsers',
  'webhook-signing',
  'rate-limiting',
];
const RELEASED = JSON.parse(readFileSync(join(__dirname, 'fixtures/released-exports.json'), 'utf8'));
const project = mkdtempSync(join(tmpdir(), 'trisage-packages-'));
const installed = (...path) => join(project, 'node_modules', ...path);

function lend(name, to) {
  mkdirSync(dirname(to), { recursive: true });
  symlinkSync(join(WORKSPACE_ROOT, 'node_modules', name), to, 'junction');
}

function run(name, source, ...command) {
  writeFileSync(join(project, name), source);
  const { stdout, stderr } = spawnSync(process.execPath, [...command, name], {
    cwd: project,
    encoding: 'utf8',
  });
  return stdout + stderr;
}

// As npm would install them, but with no network: each gets only the dependencies that it declares.
beforeAll(() => {
  execFileSync(process.execPath, [join(WORKSPACE_ROOT, 'tools/pack.mjs'), join(project, 'packed')]);
  for (const tarball of readdirSync(join(project, 'packed'))) {
    const folder = installed('@trisage', /^trisage-(.*)-\d/.exec(tarball)[1]);
    mkdirSync(folder, { recursive: true });
    execFileSync('tar', ['-xzf', join(project, 'packed', tarball), '-C', folder, '--strip-components=1']);
    const { dependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    for (const name of Object.keys(dependencies)) lend(name, join(folder, 'node_modules', name));
  }
});
afterAll(() => rmSync(project, { recursive: true }));

it.each(LIBRARIES)(
  "runs the example of %s's README, with import and with require, and without a framework",
  (name) => {
    const readme = readFileSync(installed('@trisage', name, 'README.md'), 'utf8');
    const [, example, printed] = /```js\n(.*?)```.*?```text\n(.*?)```/s.exec(readme);
    const required = example.replace(/import (\{.*?\}) from ('.*?')/g, 'const $1 = require($2)');
    expect([run('example.mjs', example), run('example.cjs', `(async () => {${required}})();`)]).toEqual([
      printed,
      printed,
    ]);
    expect(readFileSync(installed('@trisage', name, 'package.json'), 'utf8')).not.toMatch(
      /nestjs|typeorm|fastify/,
    );
  },
);

it.each(LIBRARIES)('still offers every value that release 0.1.0 of %s exported', (name) => {
  const offered = run('names.cjs', `console.log(Object.keys(require('@trisage/${name}')).join(' '));`);
  expect(offered.trim().split(' ')).toEqual(expect.arrayContaining(RELEASED[name].values));
});

it('has types for both kinds of module, and every type of release 0.1.0', () => {
  lend('@types/node', installed('@types/node'));
  const released = LIBRARIES.map((name, at) => {
    const types = RELEASED[name].types.map((type) => `${type} as ${type}${at}`);
    return `export type { ${types.join(', ')} } from '@trisage/${name}';`;
  });
  const source = `${LIBRARIES.map((name, at) => `export * as library${at} from '@trisage/${name}';`).join('\n')}
    ${released.join('\n')}
    import { score } from '@trisage/tris-scoring';
    export const band: number = score({ asOf: '2026-01-01' }).band;`;
  writeFileSync(join(project, 'use.cts'), source);
  const tsc = [
    join(WORKSPACE_ROOT, 'node_modules/typescript/bin/tsc'),
    ...'--noEmit --strict --module node16 --types node use.cts'.split(' '),
  ];
  expect(run('use.mts', source, ...tsc).match(/^\S+?(?=\()|TS\d+/gm)).toEqual([
    'use.cts',
    'TS2322',
    'use.mts',
    'TS2322',
  ]);
});
