import { CVSS_SEVERITIES } from '@trisage/cve-model';
import fc from 'fast-check';
import { EntryTable } from './entry-table';

const key = fc.nat(12).map((n) => 20_260_000_000_000 + n);
const score = fc.double({ min: 0, max: 100, noNaN: true });
const entry = fc.record({
  key,
  score,
  cvss: fc.constantFrom(-1, 0, 9.8),
  published: fc.integer({ min: -1, max: 40_000_000 }),
  pool: fc.uint32Array({ maxLength: 2 }),
  start: fc.nat(1_000),
  end: fc.nat(1_000),
  severity: fc.constantFrom(null, ...CVSS_SEVERITIES),
  rejected: fc.boolean(),
});

async function* pageOf(pairs) {
  yield pairs;
}

it('holds what a map of objects would', async () => {
  const steps = fc.array(fc.oneof(entry, entry, key, fc.array(fc.tuple(key, score))), { size: 'medium' });
  const property = fc.asyncProperty(steps, async (sequence) => {
    const [table, expected] = [new EntryTable(), new Map()];
    for (const step of sequence) {
      if (typeof step === 'number') {
        table.delete(step);
        expected.delete(step);
      } else if (Array.isArray(step)) {
        await table.replaceScores(pageOf(step));
        const scores = new Map(step);
        for (const [heldKey, held] of expected) {
          if (scores.has(heldKey)) held.score = scores.get(heldKey);
          else expected.delete(heldKey);
        }
      } else {
        table.set(step);
        expected.set(step.key, { ...step });
      }
      const visited = new Map();
      table.forEach((held) => visited.set(held.key, { ...held }));
      expect(visited).toEqual(expected);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
