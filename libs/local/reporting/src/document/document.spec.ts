import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { dispositionOf } from '../download';
import { column, table } from './blocks';
import { barChart, columnChart } from './charts';
import { markdownBlocks } from './markdown';
import { percent } from './text';

const seeded = { seed: 1, numRuns: 100 };
const anyText = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...'<>&"\'\0\r\n/;a') }),
);

it.each([
  [null, 'no data'],
  [0, '0%'],
  [0.001, '<1%'],
  [0.5, '50%'],
  [0.999, '>99%'],
  [1, '100%'],
])('writes the share %s as %s', (share, text) => expect(percent(share)).toBe(text));

it('draws any labels and counts as sound SVG that stays in its frame', () => {
  const series = [
    { name: 'A', tone: 'ACT' },
    { name: 'B', tone: 'TRACK' },
  ];
  const bars = fc.array(fc.record({ label: anyText, values: fc.tuple(fc.nat(1e6), fc.nat(3)) }), {
    maxLength: 31,
  });
  fc.assert(
    fc.property(fc.constantFrom(barChart, columnChart), anyText, bars, (draw, title, some) => {
      const tags = [];
      const parser = new SaxesParser();
      parser.on('opentag', (tag) => void tags.push(tag));
      parser.write(draw(title, series, some).svg).close();
      const [frame, ...shapes] = tags;
      const isInside = ({ x, y, width, height }) =>
        +x >= 0 &&
        +y >= 0 &&
        +x + +width <= +frame.attributes.width &&
        +y + +height <= +frame.attributes.height;
      return shapes.every(({ name, attributes }) =>
        name === 'rect' ? isInside(attributes) : ['text', 'path'].includes(name),
      );
    }),
    seeded,
  );
});

it('says when a table is cut, and only then', () => {
  const columns = [column('Name', 1, String)];
  expect(table(['a', 'b', 'c'], columns, { empty: 'None.', most: 2, total: 1200 })).toMatchObject([
    { text: 'This table shows the first 2 of 1,200.' },
    { rows: [['a'], ['b']] },
  ]);
  expect(table(['a', 'b'], columns, { empty: 'None.', most: 2 })).toMatchObject([{ kind: 'table' }]);
  expect(table([], columns, { empty: 'None.' })).toMatchObject([{ text: 'None.' }]);
});

it('turns a Markdown guide into plain blocks, keeping its commands and fetching nothing', async () => {
  const guide = [
    '## Steps',
    '1. **Stop** it & wait:\n   ```sh\n   kill "$PID" && echo <ok>\n   ```\n2. See [the notes](https://example.com/n).',
    '![logo](/tmp/logo.png) <script>x</script>',
    '| From | To |\n|---|---|\n| `1.0` | 1.1 |',
  ].join('\n\n');
  expect(await markdownBlocks(guide)).toMatchObject([
    { style: 'subheading', text: 'Steps' },
    { start: 1, items: ['Stop it & wait:'] },
    { style: 'code', text: 'kill "$PID" && echo <ok>' },
    { start: 2, items: ['See the notes (https://example.com/n).'] },
    { style: 'body', text: 'logo (/tmp/logo.png) <script>x</script>' },
    { rows: [['1.0', '1.1']] },
  ]);
});

it('makes a safe file name of any company', () => {
  expect(dispositionOf(['Société "X"/..', null, 'report'], 'pdf')).toBe(
    'attachment; filename="Societe-X-report.pdf"',
  );
  fc.assert(
    fc.property(anyText, (name) =>
      /^attachment; filename="([a-z\d]+-)*r\.csv"$/i.test(dispositionOf([name, 'r'], 'csv')),
    ),
    seeded,
  );
});
