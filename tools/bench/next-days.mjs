// The EPSS and KEV files of the days after a catalog's own.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';

export const FIRST_DAY = '2026-08-21';
/** What one real week changed, taken for each day. Every percentile moves. */
const CHANGED_SCORES = 21_267;
const KEV_ADDITIONS = 3;

export function* nextDays(feeds, work) {
  const [epssFile] = readdirSync(join(feeds, 'epss'));
  const lines = gunzipSync(readFileSync(join(feeds, 'epss', epssFile)))
    .toString()
    .match(/^CVE-.*/gm);
  const scores = lines
    .map((line) => line.split(','))
    .map(([id, score, percentile]) => [id, Number(score), Number(percentile)]);
  const kev = JSON.parse(readFileSync(join(feeds, 'kev/known_exploited_vulnerabilities.json'), 'utf8'));
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const anyEntry = () => scores[Math.floor(random() * scores.length)];

  for (let n = 1; ; n++) {
    const day = new Date(Date.parse(FIRST_DAY) + n * 86_400_000).toISOString().slice(0, 10);
    for (let changed = 0; changed < CHANGED_SCORES; changed++) {
      const entry = anyEntry();
      entry[1] = Math.min(0.999, entry[1] * (0.8 + random() * 0.45));
    }
    for (let added = 0; added < KEV_ADDITIONS; added++) {
      const [cveID] = anyEntry();
      if (!kev.vulnerabilities.some((entry) => entry.cveID === cveID))
        kev.vulnerabilities.unshift({ ...kev.vulnerabilities[0], cveID, dateAdded: day });
    }
    const rows = scores.map(
      ([id, score, percentile]) => `${id},${score.toFixed(5)},${(percentile * (1 - n / 10_000)).toFixed(5)}`,
    );
    const folder = join(work, `day-${n}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, `epss_scores-${day}.csv.gz`),
      gzipSync(`cve,epss,percentile\n${rows.join('\n')}\n`, { level: 1 }),
    );
    const head = {
      catalogVersion: day.replaceAll('-', '.'),
      dateReleased: `${day}T12:00:00Z`,
      count: kev.vulnerabilities.length,
    };
    writeFileSync(join(folder, 'kev.json'), JSON.stringify({ ...kev, ...head }));
    yield { day, folder };
  }
}
