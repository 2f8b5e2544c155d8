import { TestServer } from '@trisage/testing-server';
import { localServer } from '.';

const app = TestServer.use(localServer([]), {
  settings: { TRISAGE_HOST: '0.0.0.0', TRISAGE_LOG_LEVEL: 'warn' },
});

it('keeps to this machine in local mode, whatever TRISAGE_HOST says, and warns of that', () => {
  expect(new URL(app.api.url).hostname).toBe('127.0.0.1');
  expect(app.log).toContain('listens on 127.0.0.1, not on 0.0.0.0');
});
