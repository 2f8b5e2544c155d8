// Bundles the command and each worker thread into dist/, and then the pages. The servers' packages stay outside the bundles.
import { transformFile } from '@swc/core';
import { build, transform } from 'esbuild';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { buildPages } from './build-pages.mjs';
import { BUILD_STAMP, ROOT, sourceDigest, sourceFiles } from './workspace.mjs';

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

const digest = sourceDigest();
const workers = sourceFiles().filter((file) => file.endsWith('.worker.ts'));

const { outputFiles } = await build({
  absWorkingDir: ROOT,
  entryPoints: [
    { in: 'apps/cli/src/main.ts', out: 'trisage' },
    ...workers.map((file) => ({ in: file, out: `workers/${basename(file, '.worker.ts')}` })),
  ],
  outdir: 'dist',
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
writeFileSync(BUILD_STAMP, digest);

await buildPages();
