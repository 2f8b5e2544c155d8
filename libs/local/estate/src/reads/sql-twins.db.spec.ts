import { Readable } from 'node:stream';
import {
  assetRiskScore,
  deadlineOutcome,
  deadlinesIn,
  highestFirst,
  isClosed,
  prepareReport,
  rankKeyOf,
  riskOf,
  wasOpenAt,
} from '@trisage/finding-model';
import { SYSTEM } from '@trisage/local/identity';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { readReport } from '@trisage/scanner-parsers';
import { Clock, Platform, Settings } from '@trisage/server/platform';
import { nessusReport, testDatabase } from '@trisage/testing';
import fc from 'fast-check';
import { Estate } from '../estate';

const HOUR = 3_600_000;
const START = Date.parse('2026-01-01T00:30:00Z');
const HOSTS = ['b.example', 'B2.example', 'a-1.example', 'a1.example'];
const PLUGINS = Array.from({ length: 16 }, (_, at) => 900 + at);

const step = fc.record({
  hours: fc.oneof(fc.integer({ min: 1, max: 48 }), fc.integer({ min: 100, max: 1500 })),
  scans: fc.tuple(...HOSTS.map(() => fc.option(fc.subarray(PLUGINS, { minLength: 9 }), { freq: 2 }))),
  decisions: fc.array(
    fc.record({
      pick: fc.nat(),
      state: fc.constantFrom('accepted', 'accepted', 'accepted', 'dismissed', 'open', 'open'),
      hours: fc.integer({ min: 1, max: 3000 }),
    }),
    { maxLength: 3 },
  ),
});

describe.each([1, 2])('the SQL twins of the rules, over random history %i', (seed) => {
  let database, platform, estate, findings, days;
  let time = START;
  const iso = (ms = time) => new Date(ms).toISOString();
  const read = () => estate.read('everything');
  const count = (matches) => findings.filter(matches).length;

  async function scan(scans) {
    const hosts = scans.flatMap((plugins, at) =>
      plugins
        ? {
            fqdn: HOSTS[at],
            items: plugins.map((plugin) => ({
              plugin,
              port: 80 + (plugin % 3) * 400,
              severity: 1 + (plugin % 4),
            })),
          }
        : [],
    );
    if (hosts.length === 0) return;
    const report = await readReport(Readable.from([Buffer.from(nessusReport(iso(), hosts))]));
    await estate.importReport(SYSTEM, prepareReport(report), { filename: 'scan.nessus', confirm: true });
  }

  async function decide({ pick, state, hours }) {
    const live = (await read().findings.all({ state: 'all' })).filter((finding) => !isClosed(finding));
    if (live.length === 0) return;
    const made = {
      state,
      reason: 'Reviewed',
      justification: null,
      decidedAt: iso(),
      source: 'user',
      exceptionId: null,
      knownKevIds: [],
    };
    const decision = state === 'open' ? null : { ...made, expiresAt: iso(time + hours * HOUR) };
    await estate.edit(SYSTEM, async (edit) => {
      const [{ previous, asset }] = await edit.read.findings.withAssets([live[pick % live.length]]);
      await edit.write([
        { previous, asset, draft: { ...previous, handling: { ...previous.handling, decision } } },
      ]);
    });
  }

  beforeAll(async () => {
    database = await testDatabase();
    const clock = Object.assign(new Clock(), { now: () => new Date(time) });
    platform = await Platform.open(new Settings(database.env), clock);
    estate = new Estate(platform, new OverlaidCatalog(platform.database, clock));
    for (const { hours, scans, decisions } of fc.sample(step, { seed, numRuns: 16 })) {
      time += hours * HOUR;
      await scan(scans);
      for (const decision of decisions) await decide(decision);
    }
    findings = await read().findings.summaries(await read().findings.rankedIds({ state: 'all' }));
    days = Array.from({ length: (time - START) / HOUR / 24 + 1 }, (_, at) =>
      iso(START + at * 24 * HOUR).slice(0, 10),
    );
  });

  afterAll(async () => {
    await estate.onApplicationShutdown();
    await platform.close();
    await database.drop();
  });

  it('count as open on each past day what wasOpenAt does', async () => {
    expect(count(({ pastAcceptances }) => pastAcceptances.length > 0)).toBeGreaterThan(0);
    for (const filter of [{}, { asset: HOSTS[0] }]) {
      const tallies = await read().metrics.tallies(filter, days[0]);
      const ids = await read().findings.rankedIds({ ...filter, state: 'all' });
      expect(days.map((day) => tallies.openOn(day))).toEqual(
        days.map((day) => count((one) => ids.includes(one.id) && wasOpenAt(one, `${day}T23:59:59.999Z`))),
      );
    }
  });

  it('tally the deadlines that deadlinesIn counts', async () => {
    const tallies = await read().metrics.tallies({}, days[0]);
    const all = findings.map((one) => deadlinesIn(one, { from: iso(START), to: iso() }));
    for (const outcome of ['met', 'missed']) {
      expect(tallies.sum(outcome)).toBeGreaterThan(0);
      expect([outcome, tallies.sum(outcome)]).toEqual([
        outcome,
        all.reduce((sum, one) => sum + one[outcome], 0),
      ]);
    }
  });

  it('judge any period as deadlineOutcome does', async () => {
    const moment = fc
      .integer({ min: 0, max: (time - START) / HOUR })
      .map((hours) => iso(START + hours * HOUR));
    await fc.assert(
      fc.asyncProperty(moment, moment, async (...ends) => {
        const [from, to] = ends.sort();
        const judged = (outcome) => count((one) => deadlineOutcome(one, { from, to }) === outcome);
        expect((await read().metrics.complianceRecord(undefined, { from, to })).remediation).toMatchObject({
          met: judged('met'),
          missed: judged('missed'),
        });
      }),
      { seed, numRuns: 40 },
    );
  });

  it('rank as highestFirst does', async () => {
    const all = await read().findings.all({ state: 'all' });
    all.sort((a, b) => highestFirst(rankKeyOf(a), rankKeyOf(b)));
    expect(findings.map(({ id }) => id)).toEqual(all.map(({ id }) => id));
  });

  it("add up an asset's risk as riskOf does", async () => {
    const { assets } = await read().assets.page({});
    expect(assets).toHaveLength(HOSTS.length);
    for (const { id, riskScore } of assets) {
      const scores = findings
        .filter((one) => one.assetId === id && one.state === 'open')
        .map((one) => one.exactScore);
      const total = scores.reduce((sum, score) => sum + riskOf(score), 0);
      expect(riskScore).toBe(assetRiskScore(Math.max(...scores), total));
    }
  });
});
