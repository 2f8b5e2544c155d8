// The pages that sum the findings up, in an estate and in one ten times as large.
import { join } from 'node:path';
import { onBothDatabases } from './databases.mjs';
import { timed, untilIdle, withLocalApp } from './local-app.mjs';
import { makeWeeklyReport } from './make-estate.mjs';
import { medianOf } from './setting.mjs';

const SIZES = [300, 3_000];
const READS_PER_ROUND = 3;
export const pagesAt = (now) => ({
  Dashboard: ['metrics/dashboard'],
  'First findings page': ['findings'],
  'A page of fixes': ['fixes'],
  'A page of changes': ['changes'],
  Today: [
    'metrics/summary',
    'fixes?limit=5',
    'changes?limit=5',
    `findings?dueBefore=${now}&limit=5`,
    'metrics/burndown',
  ],
  Heatmap: ['metrics/heatmap'],
  'A page of assets': ['assets'],
  Compliance: ['metrics/compliance/PCI-DSS'],
  "One band's summary": ['metrics/summary?band=TRACK'],
  "One tag's summary": ['metrics/summary?tag=even'],
});

/** Two weeks' scans, with a tag on every other host. */
export async function fillEstate(app, work, hosts) {
  for (const week of [0, 1]) await app.upload(makeWeeklyReport(join(work, 'week.nessus'), hosts, week));
  for (let from = 0; from < hosts; from += 300)
    await app.call('assets/batch', {
      ids: Array.from({ length: 150 }, (_, at) => from + 2 * at + 2),
      addTags: ['even'],
    });
  await untilIdle(app);
}

/** In turn, so that a slow moment of the machine falls on both. Each read follows a change to a finding. */
async function compare(apps, name, paths, reads) {
  const times = apps.map(() => []);
  for (let read = 0; read < reads; read++) {
    for (const [index, { call }] of apps.entries()) {
      await call(`findings/${read * 41 + 1}`, { assignee: name });
      times[index].push((await timed(() => Promise.all(paths.map((path) => call(path))))).seconds * 1000);
    }
  }
  const [few, many] = times.map(medianOf);
  console.log(
    `${name}: medians of ${Math.round(few)} ms and ${Math.round(many)} ms; the first read took ${Math.round(times[1][0])} ms.`,
  );
  return [`${name} at 3,000 hosts, times that at 300`, many / few, 'at most', 3];
}

export async function comparePages(apps, reads) {
  const figures = [];
  for (const [name, paths] of Object.entries(pagesAt(new Date().toISOString())))
    figures.push(await compare(apps, name, paths, reads));
  return figures;
}

export function benchFindings(setting) {
  return onBothDatabases(setting, async (newDatabase) => {
    const [smallEnv, largeEnv] = [await newDatabase('small'), await newDatabase('large')];
    return withLocalApp(smallEnv, (small) =>
      withLocalApp(largeEnv, async (large) => {
        const apps = [small, large];
        for (const [index, app] of apps.entries()) await fillEstate(app, setting.work, SIZES[index]);
        return comparePages(apps, setting.roundCount * READS_PER_ROUND);
      }),
    );
  });
}
