import { createHmac } from 'node:crypto';
import { makeSecret, sign, verify } from './index';

const [SECRET, BODY, T] = ['hush', '{"note":"é"}', 1_787_000_000];
const at = (seconds) => new Date((T + seconds) * 1000);
const HEADER = sign(SECRET, BODY, at(0.9));

it('signs the timestamp, a dot and the body with plain HMAC-SHA256', () => {
  expect(HEADER).toBe(`t=${T},v1=${createHmac('sha256', SECRET).update(`${T}.${BODY}`).digest('hex')}`);
});

it.each([-300, 0, 300])('accepts text or bytes %i seconds from the signing', (seconds) => {
  expect(verify(SECRET, BODY, HEADER, at(seconds))).toEqual({ valid: true });
  expect(verify(SECRET, Buffer.from(BODY), HEADER, at(seconds))).toEqual({ valid: true });
});

it.each([
  ['no header', { header: undefined }, 'missing'],
  ['no timestamp', { header: HEADER.split(',')[1] }, 'malformed'],
  ['no signature', { header: `t=${T}` }, 'malformed'],
  ['a short signature', { header: HEADER.slice(0, -2) }, 'malformed'],
  ['a signature that is not hex', { header: `${HEADER.slice(0, -1)}z` }, 'malformed'],
  ['another scheme', { header: HEADER.replace('v1', 'v2') }, 'malformed'],
  ['another secret', { secret: 'other' }, 'mismatch'],
  ['a reformatted body', { body: '{"note": "é"}' }, 'mismatch'],
  ['a changed timestamp', { header: HEADER.replace(`${T}`, `${T + 1}`) }, 'mismatch'],
  ['an old timestamp', { now: at(301) }, 'too_old'],
  ['a future timestamp', { now: at(-301) }, 'too_new'],
  ['a broken clock', { now: new Date(NaN) }, 'too_old'],
])('refuses %s', (_name, change, reason) => {
  const { secret, body, header, now } = { secret: SECRET, body: BODY, header: HEADER, now: at(0), ...change };
  expect(verify(secret, body, header, now)).toEqual({ valid: false, reason });
});

it('will not work with an empty secret', () => {
  expect(() => verify('', BODY, HEADER, at(0))).toThrow('empty');
});

it('makes a new secret each time', () => {
  expect(makeSecret()).toMatch(/^whsec_[0-9a-f]{64}$/);
  expect(makeSecret()).not.toBe(makeSecret());
});
