import { WORKSPACE_ROOT } from '@trisage/testing';
import { execSync } from 'node:child_process';

it('reruns the schema tests after a change in the assistant, but not the scanner, catalog or replica tests', () => {
  const command = 'npx nx show projects --affected --json --files=libs/local/assistant/src/index.ts';
  const affected = JSON.parse(execSync(command, { cwd: WORKSPACE_ROOT, encoding: 'utf8' }));
  // The schema tests read every library's source, without importing it.
  expect(affected).toEqual(expect.arrayContaining(['local-assistant-test', 'schema-test']));
  for (const spared of ['scanner-parsers', 'server-catalog', 'system-test'])
    expect(affected).not.toContain(spared);
});
