import type { Content, Style, TableLayout } from 'pdfmake';
import { CHART_WIDTH } from './charts';
import {
  type Block,
  type Cell,
  type Figure,
  INK,
  richCell,
  sharesOf,
  type Table,
  type TextStyle,
  TONES,
} from './document';
import { printable } from './text';

const PADDING = 4;

const TEXT_STYLES: Readonly<Record<TextStyle, Style>> = {
  body: { margin: [0, 0, 0, 6] },
  lead: { fontSize: 11, margin: [0, 0, 0, 6] },
  note: { fontSize: 8, color: INK.faint, margin: [0, 0, 0, 5] },
  subheading: { fontSize: 10, bold: true, margin: [0, 7, 0, 4] },
  code: { fontSize: 8.5, preserveLeadingSpaces: true },
};

const RULED: TableLayout = {
  hLineWidth: (line) => (line === 0 ? 0 : 0.5),
  hLineColor: () => INK.rule,
  vLineWidth: () => 0,
  paddingLeft: () => PADDING,
  paddingRight: () => PADDING,
  paddingTop: () => 3.5,
  paddingBottom: () => 2.5,
};

export function words(text: string, style: Style = {}): Content {
  return { ...style, text: printable(text) };
}

/** Text on a coloured ground, as wide as the page. */
export function panel(content: Content, fillColor: string): Content {
  return {
    table: { widths: [CHART_WIDTH], body: [[{ stack: [content], fillColor, margin: [7, 4, 7, 3] }]] },
    layout: 'noBorders',
    margin: [0, 0, 0, 6],
  };
}

export function blockContent(block: Block): Content {
  switch (block.kind) {
    case 'text': {
      const text = words(block.text, TEXT_STYLES[block.style]);
      if (block.style === 'code') return panel(text, INK.panel);
      return block.style === 'subheading' ? { ...text, headlineLevel: 2 } : text;
    }
    case 'list': {
      const items = block.items.map((item) => words(item, { margin: [0, 0, 0, 3] }));
      const { start } = block;
      return { ...(start === undefined ? { ul: items } : { ol: items, start }), margin: [0, 0, 0, 5] };
    }
    case 'figures':
      return figuresContent(block.figures);
    case 'facts':
      return {
        table: {
          widths: [95, CHART_WIDTH - 103],
          body: block.facts.map(([label, value]) => [words(label, { color: INK.faint }), words(value)]),
        },
        layout: 'noBorders',
        fontSize: 9,
        lineHeight: 1,
        margin: [0, 0, 0, 8],
      };
    case 'chart':
      return {
        stack: [words(block.title, TEXT_STYLES.subheading), { svg: block.svg, width: CHART_WIDTH }],
        unbreakable: true,
        margin: [0, 0, 0, 6],
      };
    case 'table':
      return tableContent(block);
  }
}

function figuresContent(figures: readonly Figure[]): Content {
  const gap = 6;
  const width = (CHART_WIDTH + gap) / figures.length - gap;
  const tiles = figures.map(({ label, value, tone = 'plain' }): Content => ({
    stack: [
      words(value, { fontSize: 18, bold: true, color: TONES[tone] }),
      words(label, { fontSize: 8, color: INK.faint }),
    ],
    fillColor: INK.panel,
    lineHeight: 1.05,
    margin: [8, 5, 4, 5],
  }));
  const none = (): number => 0;
  return {
    table: {
      widths: tiles.flatMap(() => [gap, width]).slice(1),
      body: [tiles.flatMap((tile) => [words(''), tile]).slice(1)],
      dontBreakRows: true,
    },
    layout: { hLineWidth: none, vLineWidth: none, paddingLeft: none, paddingRight: none },
    margin: [0, 4, 0, 8],
  };
}

function tableContent({ columns, rows }: Table): Content {
  const aligned = (index: number): Style => ({ alignment: columns[index]?.numeric ? 'right' : 'left' });
  const headings = columns.map(({ heading }, index) =>
    words(heading, { ...aligned(index), bold: true, color: INK.brand, fillColor: INK.panel }),
  );
  return {
    table: {
      // Given as numbers, or one long word would widen its column past the page.
      widths: sharesOf(columns).map((share) => share * CHART_WIDTH - 2 * PADDING),
      headerRows: 1,
      keepWithHeaderRows: 1,
      dontBreakRows: true,
      body: [headings, ...rows.map((row) => row.map((cell, index) => cellContent(cell, aligned(index))))],
    },
    layout: RULED,
    fontSize: 8,
    lineHeight: 1.08,
    margin: [0, 0, 0, 8],
  };
}

function cellContent(cell: Cell, style: Style): Content {
  const { text, details = [], tone } = richCell(cell);
  return {
    stack: [
      words(text, { ...style, ...(tone && { bold: true, color: TONES[tone] }) }),
      ...details.map((line) =>
        words(line, { ...style, fontSize: 7.2, color: INK.faint, margin: [0, 1, 0, 0] }),
      ),
    ],
  };
}
