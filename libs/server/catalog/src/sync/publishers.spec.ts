import { PUBLISHER_URLS } from '@trisage/feeds';
import { Clock, Settings } from '@trisage/server/platform';
import { Publishers } from './publishers';

const TOKEN = { VULNCHECK_API_TOKEN: 'token' };
const OFFLINE = { TRISAGE_OFFLINE: '1' };
const MIRROR = 'http://127.0.0.1:1/list';
const INTEL = { TRISAGE_INTEL_URL: MIRROR, TRISAGE_INTEL_KEY: 'key' };
const { enisa, vulncheck } = PUBLISHER_URLS;

it.each([
  ['by default', {}, enisa, undefined],
  ['with a token', TOKEN, enisa, vulncheck],
  ['offline', { ...OFFLINE, ...TOKEN, TRISAGE_KEV_URL: MIRROR }, undefined, undefined],
  [
    'from mirrors',
    { ...OFFLINE, ...TOKEN, TRISAGE_ENISA_URL: MIRROR, TRISAGE_VULNCHECK_URL: MIRROR },
    MIRROR,
    MIRROR,
  ],
  ['beside an intel-api', { ...INTEL, ...TOKEN }, undefined, vulncheck],
])('knows where to ask for the lists of exploited CVEs %s', (_name, env, ...urls) => {
  const publishers = new Publishers(new Settings(env), new Clock(), new AbortController().signal);
  expect([publishers.urls.enisa, publishers.vulncheck?.url]).toEqual(urls);
});
