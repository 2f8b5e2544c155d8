// Prints how long one reader takes over one file, in a process of its own and after a warm-up.
const { createReadStream, readFileSync } = require('node:fs');

const [reader, warmUpFile, file] = process.argv.slice(2);

const readers = {
  trisage: (path) => require('../../dist/bench/scanner-parsers.js').readReport(createReadStream(path)),
  peer: async (path) =>
    new (require('@mitre/hdf-converters').NessusResults)(readFileSync(path, 'utf8')).toHdf(),
};

async function main() {
  await readers[reader](warmUpFile);
  const start = performance.now();
  await readers[reader](file);
  console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000 }));
}

main();
