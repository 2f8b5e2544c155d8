import { Readable } from 'node:stream';
import { MAX_NESTING, readXml, type XmlChoice, type XmlEvent, xmlRootName } from '../index';

const CHOICES: Record<string, XmlChoice> = { item: 'keep', hidden: 'skip' };

async function read(text: string): Promise<XmlEvent[]> {
  const batches = readXml(Readable.from([...text]), { choose: (name) => CHOICES[name] ?? 'walk' });
  return (await Readable.from(batches).toArray()).flat();
}

describe('readXml', () => {
  it('walks, keeps and skips, without namespace prefixes', async () => {
    const events = await read(
      '<r><hidden><item/></hidden>\n<x:item id=" 1 "><a>b<![CDATA[<c>]]></a><a/><a>&lt;</a></x:item></r>',
    );
    expect(events.map(({ type, element }) => `${type} ${element.name}`)).toEqual([
      'open r',
      'element item',
      'close r',
    ]);
    const item = events[1]?.element;
    expect([item?.line, item?.attribute('id'), item?.textOf('z', 'a'), item?.textsOf('a')]).toEqual([
      2,
      '1',
      'b<c>',
      ['b<c>', '<'],
    ]);
  });

  it('accepts a DOCTYPE and expands none of its entities', async () => {
    const [event] = await read(
      '<!DOCTYPE item SYSTEM "item.dtd" [<!ENTITY a "text"><!ENTITY b SYSTEM "b.txt">]><item>&a;&b;</item>',
    );
    expect(event?.element.text()).toBe('&a;&b;');
  });

  it('tolerates control characters and lines around the document', async () => {
    const [event] = await read('Starting\n<?xml version="1.0"?><item>a\x1b&#x1b;&#0;</item>\nDone');
    expect(event?.element.text()).toBe('a\x1b&#x1b;&#0;');
  });

  it.each([
    ['<r>\n<item>cut', 'line 2: the file ends inside <item> (it may be cut off)'],
    ['<r>\n<item>\n</r>', /^line 3: <item> is not closed/],
    ['<r><item>a & b</item><item>c;</item></r>', /"&" on or before/],
    ['<r><item>a &#b</item><item>c;</item></r>', /"&" on or before/],
    ['<r a=1/>', /malformed/],
    ['words', /holds no XML/],
    ['<r>'.repeat(MAX_NESTING + 1), /^line 1, column 771: .*nested more than 256/],
  ])('refuses malformed document %#', (text, message) => expect(read(text)).rejects.toThrow(message));
});

it('xmlRootName looks past the prolog', () => {
  expect(xmlRootName('<?xml version="1.0"?><!-- <a> --><!DOCTYPE b><n:root x="1">')).toBe('root');
  expect(xmlRootName('a < b')).toBeNull();
});
