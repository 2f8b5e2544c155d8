import { preload, runTrisage } from '@trisage/testing';

it('does not exit with 0 when its work never ends', async () => {
  expect(await runTrisage(['import', 'scan.nessus'], preload('endless-stat'))).toEqual({
    code: 2,
    stdout: '',
    stderr: 'trisage: it ended before its work was done.\n',
  });
});
