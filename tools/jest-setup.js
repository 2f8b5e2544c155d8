// Lets a test worker load TypeScript with Node's own `require`, so that its test files share the loaded and optimised code.
/* global afterAll, afterEach, beforeAll, beforeEach, expect, it */
const { transformSync } = require('@swc/core');
const { readFileSync } = require('node:fs');
const Module = require('node:module');
const { join, relative } = require('node:path');
const { compilerOptions } = require('../tsconfig.base.json');
const swcOptions = require('./swc-options.json');

const ROOT = join(__dirname, '..');
/** It catches hangs, and is not a speed check. */
const TEST_TIMEOUT_MS = 180_000;
const TEST_CODE = /^(?!.*node_modules).*[\\/](fixtures|test|e2e)[\\/]/;

// What `@jest/globals` gives.
module.exports = { afterAll, afterEach, beforeAll, beforeEach, expect, it };

process.setSourceMapsEnabled(true);
// The runner imports each test file, and Node 20 would refuse the extension.
const LOAD_AS_COMMONJS = `export const load = (url, context, next) =>
  new URL(url).pathname.endsWith('.ts') ? { format: 'commonjs', shortCircuit: true } : next(url, context);`;
Module.register(`data:text/javascript,${encodeURIComponent(LOAD_AS_COMMONJS)}`);

const resolveFilename = Module._resolveFilename.bind(Module);
Module._resolveFilename = (name, ...rest) => {
  if (name === '@jest/globals') return __filename;
  const [file] = compilerOptions.paths[name] ?? [];
  return file ? join(ROOT, file) : resolveFilename(name, ...rest);
};

require.extensions['.ts'] = (module, filename) => {
  if (filename.endsWith('.spec.ts')) beginFile(filename);
  const options = { ...swcOptions, filename, module: { type: 'commonjs' } };
  module._compile(transformSync(readFileSync(filename, 'utf8'), options).code, filename);
};

function beginFile(filename) {
  // Fixtures may hold state and hooks, so each file gets its own.
  for (const loaded of Object.keys(require.cache))
    if (TEST_CODE.test(relative(ROOT, loaded))) delete require.cache[loaded];

  let timer;
  const restart = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      console.error(`${filename} hangs, in or after "${expect.getState().currentTestName}".`);
      process.exit(1);
    }, TEST_TIMEOUT_MS).unref();
  };
  beforeAll(restart);
  beforeEach(restart);
  afterAll(() => clearTimeout(timer));
}
