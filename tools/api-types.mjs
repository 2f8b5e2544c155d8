// Generates the pages' types from the OpenAPI documents in docs/openapi.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import openapiTypeScript, { astToString } from 'openapi-typescript';
import { ROOT } from './workspace.mjs';

const folder = join(ROOT, 'apps/web/src/generated');
mkdirSync(folder, { recursive: true });
for (const name of ['local-app', 'intel-api']) {
  const document = JSON.parse(readFileSync(join(ROOT, 'docs/openapi', `${name}.json`), 'utf8'));
  const types = await openapiTypeScript(document, { defaultNonNullable: false });
  writeFileSync(join(folder, `${name}.ts`), astToString(types));
}
