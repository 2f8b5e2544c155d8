import { PUBLISHER_URLS } from '@trisage/feeds';
import { Clock, Settings } from '@trisage/server/platform';
import { fakeClock } from '@trisage/testing';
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

it.each([
  ['by default', {}, PUBLISHER_URLS.kevMirror],
  ['offline', OFFLINE, undefined],
  ['beside an intel-api', INTEL, undefined],
  ["with the operator's own source of KEV", { TRISAGE_KEV_URL: MIRROR }, undefined],
  ['when it is set', { ...OFFLINE, TRISAGE_KEV_URL: MIRROR, TRISAGE_KEV_MIRROR_URL: MIRROR }, MIRROR],
])("knows whether to ask KEV's mirror %s", (_name, env, url) => {
  expect(new Publishers(new Settings(env), new Clock(), new AbortController().signal).urls.kevMirror).toBe(
    url,
  );
});

it("paces the feeds on GitHub's raw host together, and no others", async () => {
  const clock = fakeClock('2026-01-15');
  const publishers = new Publishers(new Settings(OFFLINE), clock, new AbortController().signal);
  for (let round = 0; round < 7; round++) {
    for (const feed of ['cve5', 'nuclei', 'attack', 'epss']) {
      const network = publishers.network();
      await network.pacer.waitForTurn(new URL(PUBLISHER_URLS[feed]), network);
    }
  }
  expect(clock.sleeps).toEqual([10_000, 10_000]);
});
