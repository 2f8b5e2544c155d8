module.exports = {
  // Jest's own runner loads and optimises Nest, TypeORM and the product anew for each file, which doubles the time.
  runner: 'jest-light-runner/child-process',
  setupFilesAfterEnv: ['./tools/jest-setup.js'],
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/tools/test'],
  testMatch: ['**/*.spec.ts'],
  reporters: ['default', './tools/skipped-reporter.js'],
  maxWorkers: Math.min(4, require('node:os').availableParallelism()),
};
