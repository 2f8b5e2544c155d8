import { RecordSpool } from './record-spool';

it('gives back, in order, what it held in memory and what overflowed to disk', async () => {
  const records = Array.from({ length: 9 }, (_, n) => ({ id: `CVE-2025-${1000 + n}`, title: 'é'.repeat(n) }));
  const spool = new RecordSpool(2);
  for (let at = 0; at < records.length; at += 2) await spool.add(records.slice(at, at + 2));

  const read = [];
  for await (const batch of spool.batches()) read.push(...batch);
  await spool.close();
  expect(read).toEqual(records);
});
