import { Readable } from 'node:stream';
import { readLines } from './index';

it('readLines takes every kind of line break, also across chunks', async () => {
  const batches = await Readable.from(readLines(Readable.from(['a\r', '\nb', 'c\n\n', 'd\re']))).toArray();
  expect(batches.flat()).toEqual(['a', 'bc', '', 'd', 'e'].map((text, index) => ({ text, line: index + 1 })));
});
