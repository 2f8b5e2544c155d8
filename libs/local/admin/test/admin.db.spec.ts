import { AdminModule } from '@trisage/local/admin';
import { localServer } from '@trisage/local/server';
import { examplePath } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';

const app = TestServer.use(localServer([AdminModule]));

it('changes only the settings that are sent, and never shows the model key', async () => {
  await app.post('/api/config/settings', {
    companyName: 'Zoë & Co',
    aiModes: { fast: { maxTokens: 99 } },
  });
  const change = {
    aiProvider: 'local_model_host',
    aiUrl: 'http://127.0.0.1:1',
    aiApiKey: 'sk-secret',
    aiModes: { fast: { model: 'small' } },
  };
  const settings = await app.post('/api/config/settings', change);
  expect(settings).toMatchObject({
    companyName: 'Zoë & Co',
    aiProvider: 'ollama',
    aiApiKeySet: true,
    aiModes: { fast: { model: 'small', maxTokens: 99 } },
  });
  expect(await app.post('/api/config/settings', settings)).toEqual(settings);
  expect(await app.post('/api/config/settings', { aiUrl: null })).toMatchObject({
    aiApiKeySet: false,
  });
  expect(JSON.stringify(await app.get('/api/audit'))).not.toContain('sk-secret');
});

it.each([
  [{ aiProvider: 'other' }, 'aiProvider'],
  [{ aiUrl: 'ftp://127.0.0.1' }, 'aiUrl'],
  [{ aiModes: { fast: { maxTokens: -1 } } }, 'aiModes.fast.maxTokens'],
  [{ company: 'x' }, 'company'],
])('refuses the settings %j, naming %s', async (body, field) => {
  expect(await app.api.post('/api/config/settings', body)).toMatchObject({ status: 400, body: { field } });
});

it('refuses a body over 10 MB', async () => {
  expect((await app.api.post('/api/config/settings', { industry: 'x'.repeat(10 * 2 ** 20) })).status).toBe(
    413,
  );
});

it('shows the size of the catalog and the state of each feed', async () => {
  expect(await app.get('/api/stats')).toMatchObject({ cves: 0, intel: { empty: true } });
  await app.sync(examplePath('feeds'));
  expect(await app.get('/api/stats')).toMatchObject({ cves: 16, kev: 9, intel: { empty: false } });
  expect(await app.get('/api/sync/status')).toMatchObject({
    feeds: expect.arrayContaining([expect.objectContaining({ feed: 'kev', entries: 9, error: null })]),
  });
});
