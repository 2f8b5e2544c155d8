import { resolve } from 'node:path';
import { Settings } from './settings';

function problemsOf(env) {
  try {
    new Settings(env);
    return [];
  } catch (error) {
    return error.message.split('\n');
  }
}

it('needs no setting, and takes a blank one as unset', () => {
  expect(new Settings({ TRISAGE_HOST: ' ', DATABASE_URL: '' })).toMatchObject({
    host: '127.0.0.1',
    localPort: 3001,
    intelPort: 3000,
    offline: false,
    databaseUrl: null,
    maxUploadBytes: 50 * 2 ** 20,
    logLevel: 'info',
  });
});

it('reads what is set', () => {
  const env = {
    TRISAGE_DATA_DIR: 'data',
    TRISAGE_OFFLINE: 'Yes',
    TRISAGE_LOCAL_PORT: '65535',
    TRISAGE_LOG_LEVEL: 'WARN',
    TRISAGE_KEV_URL: 'https://mirror.example/kev.json',
  };
  expect(new Settings(env)).toMatchObject({
    dataDir: resolve('data'),
    offline: true,
    localPort: 65_535,
    logLevel: 'warn',
    feedUrls: { kev: env.TRISAGE_KEV_URL },
  });
});

it('reports every mistake at once, and echoes no password', () => {
  const env = {
    TRISAGE_LOCAL_PORT: '65536',
    TRISAGE_INTEL_PORT: '80.5',
    TRISAGE_OFFLINE: 'maybe',
    DATABASE_URL: 'mysql://me:hunter2@db.example/trisage',
    TRISAGE_MAX_UPLOAD_MB: '0',
    TRISAGE_LOG_LEVEL: 'loud',
    TRISAGE_KEV_URL: 'me:hunter2@mirror.example',
  };
  const problems = problemsOf(env);
  expect(problems.map((problem) => problem.split(' ')[0])).toEqual([
    ...Object.keys(env),
    'TRISAGE_SECRET_KEY',
  ]);
  expect(problems.join()).not.toContain('hunter2');
});

it('trusts no proxy unless told to, and never every address', () => {
  expect(new Settings({}).trustedProxies).toEqual([]);
  expect(problemsOf({ TRISAGE_TRUSTED_PROXIES: '10.0.0.0/8, ::1 0.0.0.0/0,true' })).toEqual([
    expect.stringContaining('"0.0.0.0/0"'),
    expect.stringContaining('"true"'),
  ]);
});
