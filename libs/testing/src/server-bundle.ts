import { expect, it } from '@jest/globals';
import { Program } from './program';
import { testDatabase } from './test-database';

/** The tests that each server's own bundle must pass. `route` is one that only this server has. */
export function testServerBundle(name: 'local-app' | 'intel-api', route: string): void {
  const program = new Program(`${name}.js`);

  it('serves its routes and its pages from its own bundle, and stops cleanly on SIGTERM', async () => {
    const database = await testDatabase();
    const server = await program.serve(database.env, [], [name]);
    const api = name === 'local-app' ? server.local : server.intel;
    try {
      expect((await api.get('/openapi.json')).body).toHaveProperty(['paths', route]);
      expect((await api.get('/')).body).toMatch(/^<!doctype html>/i);
      expect(await server.stop()).toEqual({
        code: 0,
        stdout: expect.stringMatching(`^${name} .*\n$`),
        stderr: '',
      });
    } finally {
      await server.stop().finally(database.drop);
    }
  });

  it('exits with 2 on a bad setting, and names it', async () => {
    expect(await program.run([], { TRISAGE_LOG_LEVEL: 'loud' })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('TRISAGE_LOG_LEVEL'),
    });
  });
}
