const ts = require('typescript');
const { executorOf } = require('./executor');

const FORMAT = { getCanonicalFileName: String, getCurrentDirectory: process.cwd, getNewLine: () => '\n' };

module.exports = executorOf(() => {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  // The compiler checks only the files that it is asked about.
  const program = ts.createProgram({ rootNames: fileNames, options, configFileParsingDiagnostics: errors });
  return (files) => {
    const sources = files.flatMap((file) => program.getSourceFile(file) ?? []);
    const problems = sources.flatMap((source) => ts.getPreEmitDiagnostics(program, source));
    return ts.formatDiagnostics(ts.sortAndDeduplicateDiagnostics(problems), FORMAT);
  };
});
