module.exports = {
  preset: './jest.preset.js',
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/tools/test'],
  reporters: ['default', './tools/skipped-reporter.js'],
  // Some tests start databases and servers. The limit catches hangs; it is not a speed check.
  testTimeout: 180_000,
  maxWorkers: Math.min(4, require('node:os').availableParallelism()),
};
