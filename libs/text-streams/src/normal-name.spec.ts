import fc from 'fast-check';
import { nameKey, normalName } from './normal-name';

it.each([
  ['a no-break space', 'Web\u00a0team', 'Web team'],
  ['other spaces, in a run', '\u3000Web \u202f\t\u2009team\n', 'Web team'],
  ['zero-width characters', '\ufeffWe\u200bb \u2060 te\u00ada\u200dm\u200e', 'Web team'],
  ['a decomposed accent', 'E\u200b\u0301quipe', '\u00c9quipe'],
  ['nothing visible', '\u200b\u00a0', ''],
])('reads %s plainly', (_, given, name) => {
  expect(normalName(given)).toBe(name);
});

it.each(['\u0645\u06cc\u200c\u0631\u0648\u0645', '\u{1f469}\u200d\u{1f4bb}', 'm\u00b2', 'R\u00e9seau'])(
  'keeps what shows in %s',
  (name) => expect(normalName(name)).toBe(name),
);

it('gives one key in any letter case', () => {
  expect(nameKey('E\u0301QUIPE\u00a0Web')).toBe('\u00e9quipe web');
});

it('leaves a normal name as it is', () => {
  const unit = fc.constantFrom(...'e \u00a0\u0301\u200b\u200c\u200d\u0645\ufeff\n');
  fc.assert(
    fc.property(fc.string({ unit }), (name) => normalName(normalName(name)) === normalName(name)),
    { seed: 1, numRuns: 500 },
  );
});
