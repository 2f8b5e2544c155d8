import { examplePath, MockModelHost, pdfPages } from '@trisage/testing';
import { TestServer } from '@trisage/testing-server';
import { startLocalApp } from './local-app';

const TOKEN = 'a-token-of-some-length';
const app = TestServer.use(startLocalApp);

it("prints the assistant's guide on a CVE's sheet", async () => {
  await app.sync(examplePath('feeds'));
  const model = new MockModelHost();
  model.answer = (call) =>
    call.say('## Steps\n\n1. **Restart** the service:\n\n   ```sh\n   echo "<done>"\n   ```\n').end();
  await app.post('/api/config/settings', { aiUrl: await model.listen() });
  await app.post('/api/cves/CVE-2021-44228/remediate').finally(() => model.close());
  const { bytes } = await app.api.get('/api/cves/CVE-2021-44228/pdf');
  expect(pdfPages(bytes).join(' ')).toMatch(/Restart the service:.*echo "<done>"/);
});

describe('in production mode', () => {
  const call = (token, method, path, body) =>
    app.api.send(path, {
      method,
      body,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body && { 'content-type': 'application/json' }),
      },
    });
  app.resetAfter('all');
  beforeAll(() => app.post('/api/config/deployment', { mode: 'production', accessToken: TOKEN }));

  it(
    'answers 401 on every /api route without the token, before it reads the body',
    app.isolated(async () => {
      const { paths } = (await call(null, 'GET', '/openapi.json')).body;
      const routes = Object.entries(paths).flatMap(([path, item]) =>
        Object.keys(item).map((method) => [method.toUpperCase(), path.replace(/\{\w+\}/g, '1')]),
      );
      const guarded = [
        ...routes.filter(([, path]) => path.startsWith('/api/')),
        ['GET', '/api/unknown'],
        ['GET', '/%61pi/findings'],
        ['GET', `/api/stats?access_token=${TOKEN}`],
      ];
      expect(guarded.length).toBeGreaterThan(60);
      for (const [method, path] of guarded) {
        for (const token of [null, 'one-wrong-token-again']) {
          const { status, body } = await call(token, method, path, method === 'POST' ? '{' : undefined);
          expect([path, status, body.code]).toEqual([path, 401, 'AUTH_REQUIRED']);
        }
      }
      expect((await app.api.get('/health')).status).toBe(200);
    }),
  );

  it.each(['import', 'read', 'triage'])(
    'keeps the webhooks and connectors from the role %s',
    async (role) => {
      const { token } = (await call(TOKEN, 'POST', '/api/tokens', JSON.stringify({ name: role, role }))).body;
      expect((await call(token, 'GET', '/api/webhooks')).status).toBe(403);
      expect((await call(token, 'GET', '/api/connectors')).status).toBe(403);
      expect((await call(token, 'POST', '/api/connectors/1/run')).status).toBe(403);
    },
  );
});
