// `node tools/build-pages.mjs <site>` bundles the console or the portal into dist/web.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT } from './workspace.mjs';

const [site] = process.argv.slice(2);
const outDir = join(ROOT, 'dist/web', site);
await bundle(join(ROOT, 'apps/web/src', site), outDir);
compress(join(outDir, 'static'));

async function bundle(root, outDir) {
  // Vite would otherwise bundle React's development build under a test run.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    // The server puts a new value in its place on every answer.
    html: { cspNonce: 'STYLE_NONCE' },
    build: {
      outDir,
      emptyOutDir: true,
      assetsDir: 'static',
      assetsInlineLimit: 0,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1000,
      license: { fileName: 'static/licences.txt' },
      rolldownOptions: {
        // "use client" means nothing to pages that are never rendered on a server.
        onLog: (level, log, report) => log.code !== 'MODULE_LEVEL_DIRECTIVE' && report(level, log),
        checks: { pluginTimings: false },
      },
    },
  });
}

function compress(folder) {
  for (const name of readdirSync(folder).filter((file) => /\.(js|css)$/.test(file)))
    writeFileSync(join(folder, `${name}.gz`), gzipSync(readFileSync(join(folder, name))));
}
