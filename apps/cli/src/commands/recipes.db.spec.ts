import {
  epssCsv,
  examplePath,
  kevCatalog,
  kevEntry,
  LocalAppDriver,
  runTrisage,
  scenario,
  trivyReport,
} from '@trisage/testing';
import { load } from 'js-yaml';
import { readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';

const [OLD, NEW] = ['CVE-2021-44228', 'CVE-2022-22965'];
const ODD_NAME = '[a](b)|`@all`{0}';
const recipe = (name) => load(readFileSync(examplePath('ci', name), 'utf8'));
const step = scenario();
let app;

const scan = (name, ...flaws) => app.file(trivyReport(null, '.', flaws), name);

/** Runs one line of a recipe. Its files are in the data directory, and its output is returned. */
function run(line, ...more) {
  const variables = { '"$TRISAGE_SERVER"': app.api.url, '"$CI_PROJECT_PATH"': 'group/shop' };
  const [, ...words] = line.split(' > ')[0].split(' ');
  const args = words.map((word) =>
    /(?:head|base|scan)\.json$/.test(word)
      ? join(app.database.dataDir, basename(word))
      : (variables[word] ?? word),
  );
  return runTrisage([...args, ...more], app.database.env);
}

beforeAll(async () => {
  app = await LocalAppDriver.start();
  const today = new Date().toISOString().slice(0, 10);
  await mkdir(join(app.database.dataDir, 'feeds'));
  const kev = [OLD, NEW].map((id) => kevEntry({ id, dateAdded: '2022-04-04' }));
  await app.file(JSON.stringify(kevCatalog(kev, today)), 'feeds/kev.json');
  await app.file(epssCsv(today, { [OLD]: 0.9, [NEW]: 0.9 }), 'feeds/epss.csv');
  expect((await run('trisage sync --from', join(app.database.dataDir, 'feeds'))).code).toBe(0);
});
afterAll(() => app.stop());

step("GitHub's recipe fails on the new flaw, and keeps the old one in the SARIF", async () => {
  const { steps } = recipe('github-actions.yml').jobs.gate;
  const [sarif, comment] = steps.find(({ name }) => name === 'Fail on what is new').run.split('\n');
  await scan('base.json', { id: OLD });
  await scan('head.json', { id: OLD }, { id: NEW, name: ODD_NAME, fixed: '2.0' });

  const [{ results, tool }] = JSON.parse((await run(sarif)).stdout).runs;
  expect(Object.fromEntries(results.map((one) => [one.ruleId, one.baselineState]))).toEqual({
    [OLD]: 'unchanged',
    [NEW]: 'new',
  });
  expect(results.find(({ ruleId }) => ruleId === NEW)).toMatchObject({
    level: 'error',
    message: { text: expect.stringContaining('\\[a\\](b)|`@all`{{0}}') },
    locations: [{ physicalLocation: { artifactLocation: { uri: 'app/package-lock.json' } } }],
  });
  expect(tool.driver.rules).toHaveLength(2);

  const { code, stdout } = await run(comment);
  expect(code).toBe(1);
  expect(stdout).toContain('1 new finding in ATTEND or above');
  expect(stdout).toContain("`Upgrade [a](b)¦'@all'{0} to 2.0`");
  expect(stdout).not.toContain(OLD);
  expect(await run(comment.replace('head.json', 'base.json'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('its own baseline'),
  });
});

step("GitLab's recipe uploads the main branch, and then fails only on what that lacks", async () => {
  const jobs = recipe('gitlab-ci.yml');
  const [[upload], [gate]] = [jobs['trisage-upload'].script, jobs['trisage-gate'].script];
  await scan('scan.json', { id: OLD });
  expect(await run(gate)).toMatchObject({ code: 1, stderr: expect.stringContaining('nothing to compare') });
  expect(await run(upload, await app.file('{"SchemaVersion": 2, "Results": [', 'cut.json'))).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('1 new'),
    stderr: expect.stringContaining('cut.json: not imported'),
  });
  expect(await run(gate)).toMatchObject({ code: 0, stdout: expect.stringContaining('Nothing is new.') });

  await scan('scan.json', { id: OLD }, { id: NEW });
  expect(await run(gate)).toMatchObject({ code: 1, stdout: expect.stringContaining(NEW) });
  const ignores = await app.file(`- { id: ${NEW}, reason: Not reachable., expires: 2999-01-01 }`);
  expect(await run(gate, '--ignore-file', ignores)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/no new finding is in ATTEND[^]*until 2999-01-01: Not reachable/),
  });

  await app.import(trivyReport(null, 'group/shop:pr-7', [{ id: NEW }]));
  expect(await run(gate)).toMatchObject({ code: 1, stdout: expect.stringContaining(NEW) });
});
