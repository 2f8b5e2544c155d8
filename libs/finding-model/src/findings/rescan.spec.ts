import fc from 'fast-check';
import { newAsset } from '../assets/asset';
import { evaluateFinding } from './evaluate-finding';
import { extendHistory } from './reconcile';
import { compareRescan, rescanKeyOf } from './rescan';
import { fromStoredHistory, toStoredHistory } from './stored-history';

const day = (n) => new Date(Date.UTC(2026, 0, 1 + n)).toISOString();
const RULES = [
  ...[1, 2, 3, 4, 5, 6, 7].map((n) => ({ rule: `10${n}`, cveIds: [], aliases: [], severity: 'low' })),
  { rule: '201', cveIds: ['CVE-2099-0001'], aliases: [], severity: 'high' },
  { rule: '202', cveIds: ['CVE-2099-0001'], aliases: [], severity: 'high' },
  { rule: 'CVE-2099-0002', cveIds: ['CVE-2099-0002'], aliases: [], severity: 'high' },
  { rule: 'GHSA-aaaa-bbbb-cccc', cveIds: ['CVE-2099-0002'], aliases: [], severity: 'high' },
];
/** Each rule at two places, with two outputs. */
const observations = RULES.flatMap((rule) =>
  ['443/tcp', '443/tcp', '80/tcp'].map((location) => ({ rule, location })),
).map(({ rule, location }, id) => ({
  id,
  digest: `sighting${id}`,
  flaw: {
    ...rule,
    kind: 'vulnerability',
    title: rule.rule,
    cweIds: [],
    cvssScore: null,
    cvssVector: null,
    solution: null,
  },
  location,
  fixedVersion: null,
  installedVersion: null,
  firstSeenAt: null,
  needsCredentials: null,
}));
const ids = observations.map(({ id }) => id);
const mostly = (usual, ...others) => fc.noBias(fc.constantFrom(...Array(12).fill(usual), ...others));

const anyStep = fc.record({
  scanner: mostly('nessus', 'qualys'),
  scope: mostly('weekly', 'lab'),
  credentials: mostly(null, 'used', 'failed'),
  mayClose: mostly(true, false),
  os: mostly('Linux', 'Windows'),
  release: mostly(undefined, '1.2'),
  dropsLow: mostly(false, true),
  toggled: fc.subarray(ids, { maxLength: 2 }),
});

/** What is stored after each scan. Findings that are not read stay as they are stored. */
function storedAfter(first, steps, { skipsUnchanged }) {
  let [asset, lastId, skipped] = [
    newAsset(1, 'host', { name: 'web.test', aliases: [], addresses: [] }),
    0,
    0,
  ];
  const [rows, shown] = [new Map(), new Set(first)];
  const states = steps.map(({ toggled, dropsLow, os, release, ...source }, n) => {
    for (const id of toggled) if (!shown.delete(id)) shown.add(id);
    const sightings = [...shown]
      .map((id) => observations[id])
      .filter(({ flaw }) => !dropsLow || flaw.severity !== 'low');
    const section = {
      items: sightings.length,
      reachable: true,
      credentials: source.credentials,
      release,
      lowestRating: dropsLow ? 'high' : 'low',
    };
    const seenAs = [{ kind: 'host', name: 'web.test', aliases: [], addresses: [], os, attributes: {} }];
    const scan = {
      ...source,
      type: 'scan',
      tool: null,
      at: day(n * 12),
      reachable: true,
      sections: [section],
      seenAs,
    };
    const comparison = compareRescan({ asset, scan }, sightings, ({ flaw }) => flaw, [...rows.values()]);
    const isNamed = ({ details }) =>
      [details.rule, ...details.cveIds].some((name) => comparison.names.includes(name));
    const read = [...rows.values()].filter(
      (row) =>
        !skipsUnchanged ||
        comparison.findingIds.includes(row.id) ||
        (comparison.closedIds.includes(row.id) && isNamed(row)),
    );
    skipped += rows.size - read.length;
    const findings = read.map(({ rescanKey, ...row }) => ({
      ...row,
      history: fromStoredHistory(row.history, asset.latestScans),
    }));
    const result = extendHistory(
      { asset, findings, observation: (id) => observations[id], nextFindingId: () => ++lastId },
      { ...scan, id: n, observationIds: sightings.map(({ id }) => id) },
      new Set(skipsUnchanged ? comparison.unchanged.values() : []),
    );
    asset = result.asset;
    for (const { draft, previous } of result.findings) {
      const circumstances = {
        intel: { asOf: '2026-01-01', signals: new Map() },
        now: day(0),
        exceptions: [],
      };
      const { latestScans, ...next } = evaluateFinding(draft, asset, circumstances, previous);
      const rescanKey = rescanKeyOf({ ...next, latestScans });
      rows.set(next.id, { ...next, rescanKey, history: toStoredHistory(next.history, latestScans) });
    }
    return JSON.stringify([...rows.values()]);
  });
  return { states, skipped };
}

it('stores the same whether or not it reads the findings that a scan repeats', () => {
  let skipped = 0;
  fc.assert(
    fc.property(
      fc.subarray(ids, { minLength: 6, maxLength: 14 }),
      fc.array(anyStep, { minLength: 2, maxLength: 7 }),
      (first, steps) => {
        const [quick, whole] = [true, false].map((skipsUnchanged) =>
          storedAfter(first, steps, { skipsUnchanged }),
        );
        expect(quick.states).toEqual(whole.states);
        skipped += quick.skipped;
      },
    ),
    { seed: 16, numRuns: 250 },
  );
  expect(skipped).toBeGreaterThan(1_000);
});
