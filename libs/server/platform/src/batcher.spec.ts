import { Batcher } from './batcher';

it('never answers from a read that began before the call, and spares the next read a failure', async () => {
  let late;
  const batcher = new Batcher(async (keys) => {
    if (!keys.includes('a')) return keys;
    late = Promise.all([batcher.including('b'), batcher.including('c'), batcher.including('b')]);
    throw new Error(keys.join());
  });
  await expect(Promise.all([batcher.including('a'), batcher.including('b')])).rejects.toThrow('a,b');
  expect(await late).toEqual(Array(3).fill(['b', 'c']));
});
