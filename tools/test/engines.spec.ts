import { WORKSPACE_ROOT } from '@trisage/testing';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const nodeVersionsOf = (folder) =>
  JSON.parse(readFileSync(join(WORKSPACE_ROOT, folder, 'package.json'), 'utf8')).engines.node;

it('asks for the versions of Node that TypeORM, its strictest dependency, asks for', () => {
  expect(nodeVersionsOf('.')).toBe(nodeVersionsOf('node_modules/typeorm'));
});
