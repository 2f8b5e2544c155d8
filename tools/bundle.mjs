// `node tools/bundle.mjs <entry> <output>` bundles a program or a worker thread. Its packages stay outside the bundle.
import { transformFile } from '@swc/core';
import { build, transform } from 'esbuild';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from './workspace.mjs';

const swcOptions = JSON.parse(readFileSync(join(ROOT, 'tools/swc-options.json'), 'utf8'));
const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

// Nest's injection and validation read decorator metadata, which esbuild does not emit.
const decoratorMetadata = {
  name: 'decorator-metadata',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      if (!/^\s*@[A-Z]/m.test(readFileSync(path, 'utf8'))) return undefined;
      const { code } = await transformFile(path, swcOptions);
      // Class names become the names of the OpenAPI schemas. Keeping every name would slow each closure.
      return { contents: (await transform(code, { keepNames: true })).code, loader: 'js' };
    });
  },
};

const [entry, outfile] = process.argv.slice(2);
const { outputFiles } = await build({
  absWorkingDir: ROOT,
  entryPoints: [entry],
  outfile,
  write: false,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  external: Object.keys(dependencies),
  tsconfig: 'tsconfig.base.json',
  plugins: [decoratorMetadata],
  logLevel: 'warning',
});

// Renamed into place, so that a running server never starts a worker from half a file.
for (const { path, contents } of outputFiles) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents, { mode: 0o755 });
  renameSync(`${path}.${process.pid}`, path);
}
