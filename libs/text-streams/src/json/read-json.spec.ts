import { Readable } from 'node:stream';
import fc from 'fast-check';
import { InputError, type JsonItem, MAX_NESTING, readJson } from '../index';

async function read(text: string, depth = 0, size = Infinity): Promise<JsonItem[]> {
  async function* chunks() {
    for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size);
  }
  const batches = readJson(chunks(), { open: (path) => path.length < depth });
  return (await Readable.from(batches).toArray()).flat();
}

const valuesOf = async (text: string) => (await read(text)).map((item) => item.value);

describe('readJson', () => {
  it('yields what is inside opened containers, with path and line', async () => {
    expect(await read('{"n": 1,\n"list": [\n{"a":\n"}\\""},\nnull], "none": []}', 2)).toEqual([
      { path: ['n'], value: 1, line: 1, document: 1 },
      { path: ['list', 0], value: { a: '}"' }, line: 3, document: 1 },
      { path: ['list', 1], value: null, line: 5, document: 1 },
    ]);
  });

  it('reads several documents, with or without commas', async () => {
    expect(await valuesOf('{"a":1},\r\n{"a":2}{"a":3}\n[4],\n')).toEqual([{ a: 1 }, { a: 2 }, { a: 3 }, [4]]);
  });

  it.each([
    '[INFO] loading {db}',
    '[1/3] pulling',
    '[2026-01-05 10:00] "go"',
    '[12] started',
    '{main} up',
    '42 targets',
  ])('passes over the log line %s', async (log) => {
    const items = await read(`${log}\r\n[{"a":1}]\nDone [ok]`, 0, 3);
    expect(items.map(({ value, line }) => [value, line])).toEqual([[[{ a: 1 }], 2]]);
  });

  it.each([
    ['{"a":[\n"cut', 'line 2: the file ends inside a string (it may be cut off)'],
    ['{"a":[\n1,\n2', 'line 3: the file ends inside an array (it may be cut off)'],
    ['{"a":1}\n{', 'line 2: the file ends inside an object (it may be cut off)'],
    ['{"a":{\n"b":1\n"c":2}}', 'line 3: the JSON has "\\"" where "," or "}" should be'],
    ['{"a":[\n"open,\n"b"]}', /^line 2: a string lacks its closing quote/],
    ['{"a":\nnul}', /^line 2: a value is not/],
    ['{"a":1}\n,"b":[{"c":2}]}', /^line 2: this part of the JSON is outside/],
    ['{"a":1}\n{a:2}', /^line 2: .*a name in double quotes/],
    ['<html>', 'the file holds no JSON'],
    [' \n', 'the file is empty'],
  ])('refuses %j, opened or not', async (text, message) => {
    for (const depth of [0, 9]) await expect(read(text, depth)).rejects.toThrow(message);
  });

  it.each([0, 5, Infinity])('limits nesting when %d levels are opened', async (depth) => {
    const nested = (levels: number) => `${'['.repeat(levels)}1${']'.repeat(levels)}`;
    expect(await read(nested(MAX_NESTING), depth)).toHaveLength(1);
    await expect(read(nested(MAX_NESTING + 1), depth)).rejects.toThrow(/nested more than 256/);
  });

  it('agrees with JSON.parse however the text is split', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.oneof(fc.jsonValue(), fc.stringMatching(/^[\\"{]*$/))),
        fc.integer({ min: 1, max: 20 }),
        async (values, size) => {
          const text = JSON.stringify([...values, 'x'.repeat(200), ...values], null, 1);
          expect((await read(text, 1, size)).map((item) => item.value)).toEqual(JSON.parse(text));
        },
      ),
      { seed: 2 },
    ));

  it('refuses every cut of a document', async () => {
    const text = '{"a": [1, {"b": "c\\"d"}, true], "e": {}}';
    for (let end = 0; end < text.length; end++)
      await expect(read(text.slice(0, end), 2)).rejects.toThrow(InputError);
  });
});
