const { ESLint } = require('eslint');
const { readFile } = require('node:fs/promises');
const prettier = require('prettier');
const { executorOf } = require('./executor');

// Otherwise typescript-eslint expects an editor, and keeps a slower, watching program.
process.env.TSESTREE_SINGLE_RUN = 'true';

async function isFormatted(filepath) {
  const { ignored, inferredParser } = await prettier.getFileInfo(filepath, { ignorePath: '.prettierignore' });
  if (ignored || !inferredParser) return true;
  const options = { ...(await prettier.resolveConfig(filepath)), filepath };
  return prettier.check(await readFile(filepath, 'utf8'), options);
}

module.exports = executorOf(() => {
  const eslint = new ESLint({ warnIgnored: false, passOnNoPatterns: true });
  return async (files) => {
    const results = await eslint.lintFiles(files.filter((file) => /\.([cm]?js|tsx?)$/.test(file)));
    let problems = await (await eslint.loadFormatter()).format(results);
    for (const file of files)
      if (!(await isFormatted(file))) problems += `${file} is not formatted. Run \`npm run format\`.\n`;
    return problems;
  };
});
