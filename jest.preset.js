const { compilerOptions } = require('./tsconfig.base.json');
const swcOptions = require('./tools/swc-options.json');

const workspaceImports = Object.entries(compilerOptions.paths).map(([name, [file]]) => [
  `^${name}$`,
  `${__dirname}/${file}`,
]);

module.exports = {
  testEnvironment: 'node',
  // Reading a global is very slow inside Jest's sandbox, and scoring reads these in tight loops.
  sandboxInjectedGlobals: ['Math', 'Number', 'Object', 'String', 'Array'],
  testMatch: ['**/*.spec.ts'],
  transform: { '\\.ts$': ['@swc/jest', { ...swcOptions, module: { type: 'commonjs' } }] },
  moduleNameMapper: Object.fromEntries(workspaceImports),
};
