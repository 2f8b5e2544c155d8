import { asArray, asInstant, asNumber, asObject, asObjects, asText, asTexts } from './index';

it.each([
  [asObject, [], null],
  [asObject, { a: 1 }, { a: 1 }],
  [asArray, null, []],
  [asArray, 'a', ['a']],
  [asObjects, [{}, null, 'a', []], [{}]],
  [asText, ' \0 ', null],
  [asText, ' a\0\uD800😀 ', 'a\uFFFD😀'],
  [asText, 12, '12'],
  [asTexts, ['a', '', null, {}], ['a']],
  [asNumber, ' 7,5 ', 7.5],
  [asNumber, '6e-05', 0.00006],
  [asNumber, '', null],
  [asNumber, '0x10', null],
  [asNumber, '1,234.5', null],
  [asNumber, '1e999', null],
  [asInstant, '2026-03-01', '2026-03-01T00:00:00.000Z'],
  [asInstant, '2026-03-01 10:20:30', '2026-03-01T10:20:30.000Z'],
  [asInstant, '2026-03-01T00:20:30.123456789+0130', '2026-02-28T22:50:30.123Z'],
  [asInstant, '2026-02-30T00:00:00Z', null],
  [asInstant, '2026-03-01T25:00:00Z', null],
  [asInstant, '2026-13-01T00:00:00Z', null],
  [asInstant, '2026-03-00', null],
  [asInstant, '2026-03-01T10:60', null],
  [asInstant, '2026-03-01T10:20:30+00:30', '2026-03-01T09:50:30.000Z'],
  [asInstant, '2024-02-29T10:20:30.5', '2024-02-29T10:20:30.500Z'],
  [asInstant, '0001-01-01T00:00:00Z', null],
  [asInstant, '01/02/2026', null],
] as [(value: unknown) => unknown, unknown, unknown][])('%p of %j is %j', (guard, value, expected) => {
  expect(guard(value)).toEqual(expected);
});
