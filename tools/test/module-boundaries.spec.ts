import { WORKSPACE_ROOT } from '@trisage/testing';
import { execSync, spawnSync } from 'node:child_process';

const inWorkspace = { cwd: WORKSPACE_ROOT, encoding: 'utf8' } as const;

// Without the project graph that this leaves behind, the rule lets everything pass.
beforeAll(() => execSync('npx nx show projects', inWorkspace));

it.each([
  ['libs/intel/lookup', '@trisage/local/admin', '@trisage/server/platform'],
  ['libs/tris-scoring', '@nestjs/common', '@trisage/cve-model'],
])('ESLint keeps %s from importing %s, but not %s', (project, forbidden, allowed) => {
  // A test file's name spares the slow type-aware rules; the layers are the same.
  const args = ['--stdin', '--stdin-filename', `${project}/src/sample.spec.ts`, '--format', 'json'];
  const { stdout } = spawnSync(process.execPath, ['node_modules/eslint/bin/eslint.js', ...args], {
    ...inWorkspace,
    input: `import '${forbidden}';\nimport '${allowed}';\n`,
  });
  expect(JSON.parse(stdout)[0].messages).toMatchObject([
    { ruleId: '@nx/enforce-module-boundaries', line: 1 },
  ]);
});
