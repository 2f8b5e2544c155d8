// Writes each server's OpenAPI document to docs/openapi, from which the pages' types are generated.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withDemo } from './demo-servers.mjs';
import { ROOT } from './workspace.mjs';

const folder = join(ROOT, 'docs/openapi');
mkdirSync(folder, { recursive: true });
await withDemo(async (urls) => {
  for (const [name, url] of Object.entries(urls)) {
    const document = await (await fetch(`${url}/openapi.json`)).json();
    writeFileSync(join(folder, `${name}.json`), `${JSON.stringify(document, null, 1)}\n`);
  }
});
