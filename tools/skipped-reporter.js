const { relative } = require('node:path');

/** Names the tests that were skipped, where Jest only counts them. */
module.exports = class SkippedReporter {
  constructor({ testNamePattern }) {
    this.isFiltered = Boolean(testNamePattern);
  }

  onRunComplete(_contexts, { testResults }) {
    if (this.isFiltered) return;
    for (const { testFilePath, testResults: tests } of testResults) {
      const skipped = tests.filter(({ status }) => status === 'pending');
      const groupOf = ({ ancestorTitles, title }) =>
        tests.some((test) => test.status !== 'pending' && test.ancestorTitles[0] === ancestorTitles[0])
          ? title
          : (ancestorTitles[0] ?? title);
      if (skipped.length === 0) continue;
      const names = [...new Set(skipped.map(groupOf))].join('; ');
      console.error(`SKIPPED ${skipped.length} in ${relative('.', testFilePath)}: ${names}`);
    }
  }
};
