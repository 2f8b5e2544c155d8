// Today for one of five teams, beside Today for the whole estate, at half a million findings.
import { join } from 'node:path';
import { onPostgres } from './databases.mjs';
import { pagesAt } from './findings.mjs';
import { timed, untilIdle, withLocalApp } from './local-app.mjs';
import { makeWeeklyReport } from './make-estate.mjs';
import { medianOf } from './setting.mjs';

const [HOSTS, TEAMS] = [12_500, 5];
const READS_PER_ROUND = 5;
const ACCESS_TOKEN = 'a-token-for-the-benchmark';

export function benchTeams(setting) {
  return onPostgres(setting, async (newDatabase) =>
    withLocalApp(await newDatabase('teams'), async (app) => {
      // The last digit of a host's number decides its team.
      const rules = Array.from({ length: 10 }, (_, digit) => ({
        name: `*${digit}.*`,
        owner: `Team ${digit % TEAMS}`,
      }));
      await app.call('assets/owner-rules', { rules });
      await app.upload(makeWeeklyReport(join(setting.work, 'week.nessus'), HOSTS, 0));
      await untilIdle(app);
      await app.call('config/deployment', { mode: 'production', accessToken: ACCESS_TOKEN });
      const whole = app.callWith(ACCESS_TOKEN);
      const team = app.callWith(
        (await whole('tokens', { name: 'team', role: 'triage', teams: ['Team 1'] })).token,
      );

      const paths = pagesAt(new Date().toISOString()).Today;
      const { total, findings } = await team('findings?limit=100');
      const times = [[], []];
      for (let read = 0; read < setting.roundCount * READS_PER_ROUND; read++) {
        for (const [index, call] of [whole, team].entries()) {
          await whole(`findings/${findings[2 * read + index].id}`, { assignee: 'someone' });
          times[index].push((await timed(() => Promise.all(paths.map((path) => call(path))))).seconds * 1000);
        }
      }
      const [all, own] = times.map(medianOf);
      console.log(
        `Today: ${Math.round(all)} ms for the estate, and ${Math.round(own)} ms for a team with ${total} open findings.`,
      );
      return [["A team's Today, times the whole estate's", own / all, 'at most', 3]];
    }),
  );
}
