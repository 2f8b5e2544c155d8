// What making each report costs the server's other users, at 3,000 hosts.
import { onBothDatabases } from './databases.mjs';
import { fillEstate } from './findings.mjs';
import { timed, untilIdle, withLocalApp } from './local-app.mjs';

const HOSTS = 3_000;
const ROUTES = { html: 'reports/generate', pdf: 'reports/generate/pdf' };

/** On a new server, since one that has made a report already holds the memory for the next. */
export function measureReport(env, type, format) {
  return withLocalApp(env, async (app) => {
    await untilIdle(app);
    const before = await app.probe();
    const { seconds } = await timed(() => app.call(ROUTES[format], { type }));
    const { peakBytes, stallMs } = await app.probe();
    const name = `The ${type} report as ${format.toUpperCase()}`;
    console.log(`${name} took ${seconds.toFixed(1)} s.`);
    return [
      [`${name}: longest stall, ms`, stallMs, 'at most', 250],
      [`${name}: extra memory, MB`, (peakBytes - before.bytes) / 1e6, 'at most', 300],
    ];
  });
}

export function benchReports(setting) {
  return onBothDatabases(setting, async (newDatabase) => {
    const env = await newDatabase('reports');
    const { types } = await withLocalApp(env, async (app) => {
      await fillEstate(app, setting.work, HOSTS);
      return app.call('reports/types');
    });
    const figures = [];
    for (const { id, formats } of types)
      for (const format of formats) figures.push(...(await measureReport(env, id, format)));
    return figures;
  });
}
