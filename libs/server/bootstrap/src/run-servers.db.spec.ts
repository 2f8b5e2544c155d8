import { catalogServices } from '@trisage/server/catalog';
import { Settings } from '@trisage/server/platform';
import { testDatabase } from '@trisage/testing';
import { runServers, withPlatform } from '.';

it('closes the servers that had started when a later one cannot, and passes its error on', async () => {
  const database = await testDatabase();
  const close = jest.fn();
  const starters = [async () => ({ close }), () => Promise.reject(new Error('The port is taken.'))];
  const running = withPlatform(
    (platform) => runServers(platform, catalogServices(platform), starters),
    new Settings(database.env),
  );
  await expect(running.finally(database.drop)).rejects.toThrow('The port is taken.');
  expect(close).toHaveBeenCalledTimes(1);
});
