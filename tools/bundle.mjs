// `node tools/bundle.mjs <entry> <output>` bundles a program or a worker thread. Its packages stay outside the bundle.
import { transformFile } from '@swc/core';
import { build, transform } from 'esbuild';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { withQuickSpreads } from './quick-spreads.mjs';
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

// An import from one of these libraries runs only the files that it needs, so that a command does not load TypeORM
// for the sake of one helper. Each importer gets a copy of the index, from which esbuild drops the rest.
const SPLIT_LIBRARIES = /libs[\\/]server[\\/](platform|catalog|bootstrap)[\\/]src/;
const narrowImports = {
  name: 'narrow-imports',
  setup(bundler) {
    bundler.onResolve(
      { filter: /^@trisage\/server\/(platform|catalog|bootstrap)$/ },
      ({ path, importer }) => ({
        path: join(ROOT, path.replace('@trisage', 'libs'), 'src/index.ts'),
        suffix: `?${relative(ROOT, importer)}`,
        sideEffects: false,
      }),
    );
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      if (!SPLIT_LIBRARIES.test(resolveDir)) return undefined;
      const file = [`${path}.ts`, `${path}/index.ts`].map((name) => join(resolveDir, name)).find(existsSync);
      return file && { path: file, sideEffects: false };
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
  plugins: [narrowImports, decoratorMetadata],
  logLevel: 'warning',
});

// Renamed into place, so that a running server never starts a worker from half a file.
for (const { path, text } of outputFiles) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, withQuickSpreads(text), { mode: 0o755 });
  renameSync(`${path}.${process.pid}`, path);
}
