import fc from 'fast-check';
import { newAsset } from '../assets/asset';
import { evaluateFinding } from './evaluate-finding';
import { extendHistory, replayHistory } from './reconcile';
import { fromStoredHistory, toStoredHistory } from './stored-history';

const RUNS = { seed: 7, numRuns: 300 };
const RULES = ['a', 'b', 'c'];
const SEVERITIES = ['info', 'low', 'high', 'critical'];
const CVE_SETS = [[], ['CVE-2099-0001'], ['CVE-2099-0002']];
const day = (n) => new Date(Date.UTC(2026, 0, 1 + n)).toISOString();

const observations = RULES.flatMap((rule) =>
  SEVERITIES.flatMap((severity) =>
    CVE_SETS.map((cveIds) => ({
      rule,
      title: rule,
      severity,
      cveIds,
      aliases: [],
      cweIds: [],
      cvssScore: null,
      cvssVector: null,
    })),
  ),
).map((flaw, id) => ({ id, flaw, location: '443/tcp', firstSeenAt: null, needsCredentials: null }));
const idOf = (rule, severity, cves) =>
  observations.findIndex(
    ({ flaw }) => flaw.rule === rule && flaw.severity === severity && flaw.cveIds === CVE_SETS[cves],
  );

/** With `steady`, each rule keeps CVEs of its own, so that which findings merge is never in doubt. */
const anyScan = (steady) =>
  fc.record({
    type: fc.constant('scan'),
    scanner: fc.constantFrom('nessus', 'qualys'),
    tool: fc.constant(null),
    scope: fc.constantFrom('weekly', 'weekly', 'lab'),
    at: fc.integer({ min: 0, max: 8 }).map((n) => day(n * 12)),
    mayClose: fc.constantFrom(true, true, true, false),
    reachable: fc.constantFrom(true, true, true, false),
    credentials: fc.constantFrom(null, 'used', 'failed'),
    seenAs: fc.constant([]),
    observationIds: fc
      .tuple(fc.subarray(RULES), fc.constantFrom(...SEVERITIES), fc.nat(2))
      .map(([rules, severity, shift]) =>
        rules.map((rule) => idOf(rule, severity, (RULES.indexOf(rule) + (steady ? 0 : shift)) % 3)),
      ),
  });
const anyScans = (steady) => fc.array(anyScan(steady), { minLength: 1, maxLength: 8 });
const oneAtATime = (steady) =>
  fc.uniqueArray(anyScan(steady), { minLength: 1, selector: ({ at }) => at, maxLength: 7 });
const byTime = (scans) => scans.toSorted((a, b) => a.at.localeCompare(b.at));

/** Uploads the scans in the order given, and returns the asset's file after each. */
function upload(scans, { alwaysReplay = false } = {}) {
  let lastId = 0;
  let file = {
    asset: newAsset(1, 'host', { name: 'web.test', aliases: [], addresses: [] }),
    findings: [],
    observation: (id) => observations[id],
    nextFindingId: () => ++lastId,
  };
  const events = [];
  return scans.map((scan, id) => {
    const event = { ...scan, id };
    events.push(event);
    const isLate = alwaysReplay || event.at <= (file.asset.lastEventAt ?? '');
    const { asset, findings } = isLate ? replayHistory(file, events, event) : extendHistory(file, event);
    const circumstances = {
      intel: { asOf: '2026-06-01', signals: new Map() },
      now: day(150 + id),
      exceptions: [],
    };
    file = {
      ...file,
      asset,
      findings: findings.map(({ draft }) => evaluateFinding(draft, asset, circumstances)),
    };
    return file;
  });
}

const lives = (files) =>
  files
    .at(-1)
    .findings.map(({ state, history: { trails, periods, clockStart } }) =>
      JSON.stringify([
        trails.map(({ scanner, scope, rule }) => [scanner, scope, rule]).sort(),
        state,
        periods,
        clockStart,
      ]),
    )
    .sort();
const withShuffle = (lists) =>
  lists.chain((scans) =>
    fc.tuple(fc.constant(scans), fc.shuffledSubarray(scans, { minLength: scans.length })),
  );

it.each([
  ['some of one time', anyScans(true)],
  ['whose rules change their CVEs', oneAtATime(false)],
])('gives the same states and periods in any upload order, for scans %s', (_, lists) => {
  fc.assert(
    fc.property(withShuffle(lists), ([scans, shuffled]) => {
      expect(lives(upload(shuffled))).toEqual(lives(upload(scans)));
    }),
    RUNS,
  );
});

it('folds one scan at a time to what a replay gives', () => {
  fc.assert(
    fc.property(oneAtATime(false).map(byTime), (scans) => {
      const [folded, replayed] = [upload(scans).at(-1), upload(scans, { alwaysReplay: true }).at(-1)];
      expect([folded.asset, folded.findings]).toEqual([replayed.asset, replayed.findings]);
    }),
    RUNS,
  );
});

it('reads back the history that it stores', () => {
  fc.assert(
    fc.property(anyScans(false), (scans) => {
      for (const { history, latestScans } of upload(scans).at(-1).findings) {
        const stored = JSON.parse(JSON.stringify(toStoredHistory(history, latestScans)));
        expect(fromStoredHistory(stored, latestScans)).toEqual(history);
      }
    }),
    RUNS,
  );
});

it('changes nothing when a report is repeated', () => {
  fc.assert(
    fc.property(oneAtATime(false), fc.nat(), (scans, pick) => {
      const [before, after] = upload([...scans, scans[pick % scans.length]]).slice(-2);
      expect([after.asset, after.findings]).toEqual([before.asset, before.findings]);
    }),
    RUNS,
  );
});

it('never moves a deadline later, unless the finding returns long after its fix', () => {
  fc.assert(
    fc.property(oneAtATime(false).map(byTime), (scans) => {
      const deadlines = new Map();
      for (const { id, dueAt, history } of upload(scans).flatMap(({ findings }) => findings)) {
        if (dueAt === null) continue;
        const key = `${id} ${history.clockStart}`;
        expect(Date.parse(dueAt)).toBeLessThanOrEqual(deadlines.get(key) ?? Infinity);
        deadlines.set(key, Date.parse(dueAt));
      }
    }),
    RUNS,
  );
});
