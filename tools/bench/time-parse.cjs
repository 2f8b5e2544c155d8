// The baseline of a first load: unzips and parses each NVD file of a folder, and prints the seconds.
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { gunzipSync } = require('node:zlib');

const folder = join(process.argv[2], 'nvd');
const start = performance.now();
for (const name of readdirSync(folder)) JSON.parse(gunzipSync(readFileSync(join(folder, name))).toString());
console.log((performance.now() - start) / 1000);
