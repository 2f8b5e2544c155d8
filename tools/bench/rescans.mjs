// Weekly rescans, edits beside long changes, and a day's re-scoring, all through the server's routes.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { databaseCpuSeconds, onBothDatabases, onPostgres } from './databases.mjs';
import { timed, untilIdle, withLocalApp } from './local-app.mjs';
import { checksOfHost, FINDINGS_PER_HOST, makeChecks, makeWeeklyReport } from './make-estate.mjs';
import { nextDays } from './next-days.mjs';
import { medianOf, trisage } from './setting.mjs';

const [HOSTS, MOST_HOSTS] = [3_000, 25_000];
const EDIT_EVERY_MS = 500;
const MEGABYTE = 2 ** 20;

/** Until the server is idle again, so that work which it puts off counts too. */
async function timeWeek(app, work, hosts, week) {
  const file = makeWeeklyReport(join(work, 'week.nessus'), hosts, week);
  const [before, databaseBefore] = [await app.probe(), await databaseCpuSeconds(app.env)];
  const { seconds, result } = await timed(async () => {
    const stored = await app.upload(file);
    await untilIdle(app);
    return stored;
  });
  const { peakBytes, ...after } = await app.probe();
  const cpuSeconds =
    after.cpuSeconds - before.cpuSeconds + (await databaseCpuSeconds(app.env)) - databaseBefore;
  rmSync(file);
  console.log(
    `Week ${week}, ${hosts} hosts: ${seconds.toFixed(1)} s, ${cpuSeconds.toFixed(1)} CPU s, ${Math.round(peakBytes / MEGABYTE)} MB; ${result.new} new, ${result.unchanged} unchanged, ${result.fixed} fixed.`,
  );
  return { seconds, cpuSeconds, peakBytes };
}

/** The longest that an edit takes while the work runs. The edits are spread over the hosts. */
async function longestEditDuring({ call }, name, work) {
  let isDone = false;
  const working = timed(work).finally(() => (isDone = true));
  const times = [];
  while (!isDone) {
    const id = 1 + ((times.length * 7_919) % (HOSTS * FINDINGS_PER_HOST));
    times.push((await timed(() => call(`findings/${id}`, { assignee: name }))).seconds);
    await delay(EDIT_EVERY_MS);
  }
  const { seconds } = await working;
  console.log(
    `${times.length} edits during ${name} (${seconds.toFixed(1)} s): median ${medianOf(times).toFixed(2)} s, longest ${Math.max(...times).toFixed(2)} s.`,
  );
  return Math.max(...times);
}

/** The share of a week's findings that name a CVE whose EPSS score differs between two folders. */
function shareChanged(before, after, week) {
  const scoresIn = (folder) => {
    const file = readdirSync(folder).find((name) => name.endsWith('.csv.gz'));
    const rows = gunzipSync(readFileSync(join(folder, file)))
      .toString()
      .matchAll(/^(CVE-[\d-]+),([^,]+)/gm);
    return new Map([...rows].map(([, id, score]) => [id, Number(score)]));
  };
  const [old, current] = [scoresIn(before), scoresIn(after)];
  const isChanged = makeChecks().map(({ cveIds }) => cveIds.some((id) => old.get(id) !== current.get(id)));
  const checks = Array.from({ length: HOSTS }, (_, host) => checksOfHost(host, week)).flat();
  return checks.filter((check) => isChanged[check]).length / checks.length;
}

async function measure({ work, feeds }, env) {
  const { first, rescan, edits } = await withLocalApp(env, async (app) => {
    const [first, rescan] = [await timeWeek(app, work, HOSTS, 0), await timeWeek(app, work, HOSTS, 1)];
    const file = makeWeeklyReport(join(work, 'week.nessus'), HOSTS, 2);
    let importId;
    const edits = {};
    for (const [name, change] of Object.entries({
      'a rescan': async () => ({ importId } = await app.upload(file)),
      'an undo': () => app.call(`scanner/imports/${importId}`, undefined, 'DELETE'),
      'an SLA change': () => app.call('config/sla-policies', { policies: [{ policy: 'fedramp-rev5' }] }),
    }))
      edits[name] = await longestEditDuring(app, name, change);
    await untilIdle(app);
    return { first, rescan, edits };
  });

  // The sync runs while the server is down, so that its own time is left out.
  const timeStart = async () => (await timed(() => withLocalApp(env, untilIdle))).seconds;
  const plainStart = await timeStart();
  const [{ day, folder }] = nextDays(feeds, work);
  trisage(env, 'sync', '--from', folder, '--as-of', day);
  const [rescoring, share] = [(await timeStart()) - plainStart, shareChanged(join(feeds, 'epss'), folder, 1)];
  console.log(
    `Re-scoring: ${rescoring.toFixed(1)} s, with a new EPSS score for ${(share * 100).toFixed(1)}% of the findings.`,
  );
  return [
    ["A weekly rescan, share of the first import's time", rescan.seconds / first.seconds, 'at most', 0.5],
    ['The same, in CPU time', rescan.cpuSeconds / first.cpuSeconds, 'at most', 0.5],
    ...Object.entries(edits).map(([name, seconds]) => [
      `Longest edit during ${name}, share of the first import`,
      seconds / first.seconds,
      'at most',
      0.1,
    ]),
    [
      'Re-scoring, times first importing the findings that changed',
      rescoring / (first.seconds * share),
      'at most',
      3,
    ],
  ];
}

export function benchRescans(setting) {
  return onBothDatabases(setting, async (newDatabase) => measure(setting, await newDatabase('rescans')));
}

export function benchMillion(setting) {
  return onPostgres(setting, async (newDatabase) => {
    const serve = async (name, use) => withLocalApp(await newDatabase(name), use);
    const small = await serve('small', (app) => timeWeek(app, setting.work, HOSTS, 0));
    return serve('million', async (app) => {
      const weeks = [];
      while (weeks.length < 5) weeks.push(await timeWeek(app, setting.work, MOST_HOSTS, weeks.length));
      const peakBytes = Math.max(...weeks.map((week) => week.peakBytes));
      return [
        ["The server's peak memory with a million findings, MB", peakBytes / MEGABYTE, 'at most', 1_500],
        [
          'CPU time for a host among 25,000, times that among 3,000',
          weeks[0].cpuSeconds / MOST_HOSTS / (small.cpuSeconds / HOSTS),
          'at most',
          1.3,
        ],
        [
          "The fourth rescan's CPU time, times the first's",
          weeks[4].cpuSeconds / weeks[1].cpuSeconds,
          'at most',
          1.2,
        ],
      ];
    });
  });
}
