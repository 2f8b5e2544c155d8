// Makes a catalog of any size from the real feeds: `node tools/bench/make-catalog.mjs FOLDER [COUNT]`.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { SHARED } from './setting.mjs';

export const FULL_SIZE = 380_000;
const FEEDS = join(SHARED, 'feeds');
const COPIED = ['actors', 'advisories', 'exploits', 'iocs', 'kev/known_exploited_vulnerabilities.json'];
/** Ids beyond those that EPSS knows are numbered from here, where no real one is. */
const SPARE_NUMBERS = 2_000_000;

const unzipped = (path) => gunzipSync(readFileSync(path)).toString();
const yearOf = (id) => id.slice(4, 8);
const numberOf = (id) => Number(id.slice(9));

/** The newest version of each, as JSON text, which takes a fraction of the memory. */
function realRecords() {
  const records = new Map();
  const files = readdirSync(join(FEEDS, 'nvd'), { recursive: true }).filter((name) =>
    name.endsWith('.json.gz'),
  );
  for (const file of files.sort()) {
    for (const { cve } of JSON.parse(unzipped(join(FEEDS, 'nvd', file))).vulnerabilities) {
      const { id, lastModified } = cve;
      if (lastModified > (records.get(id)?.lastModified ?? ''))
        records.set(id, { id, lastModified, json: JSON.stringify(cve) });
    }
  }
  return records;
}

/** A real record under another id, published in that id's year. */
function copyOf({ id: realId, json }, id) {
  return json
    .replaceAll(realId, id)
    .replace(/"published":"\d{4}-(\d\d-\d\d)/, (whole, monthAndDay) =>
      yearOf(id) >= yearOf(realId)
        ? whole
        : `"published":"${yearOf(id)}-${monthAndDay.replace('02-29', '02-28')}`,
    );
}

function evenlyFrom(items, count) {
  if (count >= items.length) return items;
  return Array.from({ length: count }, (_, n) => items[Math.floor((n * items.length) / count)]);
}

/**
 * Writes one NVD file a year, the newest EPSS file, KEV and the small feeds. Real records keep their ids;
 * copies take the other ids that EPSS scores, so that scores are spread as in the real catalog.
 */
export function makeCatalog(folder, count = FULL_SIZE) {
  const real = realRecords();
  const epssFile = readdirSync(join(FEEDS, 'epss'))
    .filter((name) => name.includes('retrieved'))
    .sort()
    .at(-1);
  const scored = unzipped(join(FEEDS, 'epss', epssFile)).match(/^CVE-\d+-\d+/gm);
  const kev = JSON.parse(readFileSync(join(FEEDS, COPIED.at(-1)), 'utf8')).vulnerabilities;
  const ids = new Set(kev.map(({ cveID }) => cveID));
  for (const known of [[...real.keys()], scored]) {
    const unused = known.filter((id) => !ids.has(id));
    for (const id of evenlyFrom(unused, Math.max(0, count - ids.size))) ids.add(id);
  }
  for (let n = 0; ids.size < count; n++) ids.add(`CVE-${2020 + (n % 6)}-${SPARE_NUMBERS + n}`);

  mkdirSync(join(folder, 'nvd'), { recursive: true });
  const models = [...real.values()];
  let copies = 0;
  for (const year of new Set([...ids].map(yearOf))) {
    const ofYear = [...ids].filter((id) => yearOf(id) === year).sort((a, b) => numberOf(a) - numberOf(b));
    const entries = ofYear.map(
      (id) => `{"cve":${real.get(id)?.json ?? copyOf(models[copies++ % models.length], id)}}`,
    );
    const head = `{"resultsPerPage":${entries.length},"startIndex":0,"totalResults":${entries.length},"format":"NVD_CVE","version":"2.0"`;
    const text = `${head},"vulnerabilities":[\n${entries.join(',\n')}\n]}`;
    writeFileSync(join(folder, 'nvd', `nvdcve-2.0-${year}.json.gz`), gzipSync(text, { level: 3 }));
  }
  for (const path of [...COPIED, join('epss', epssFile)]) copy(join(FEEDS, path), join(folder, path));
}

/** File by file, since a copied folder would keep the source's read-only mode. */
function copy(from, to) {
  if (basename(from).includes('.')) return cpSync(from, to);
  for (const name of readdirSync(from)) copy(join(from, name), join(to, name));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, count = FULL_SIZE] = process.argv.slice(2);
  if (!folder || !(Number(count) > 0)) throw new Error('Give a folder, and optionally a number of CVEs.');
  makeCatalog(folder, Number(count));
}
