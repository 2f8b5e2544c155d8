import type { Content, DocumentDefinition } from 'pdfmake';
import { CHART_WIDTH } from './charts';
import { INK, NOTICE, type ReportDocument, TONES } from './document';
import { blockContent, panel, words } from './pdf-blocks';
import { clipped, printable } from './text';

const MARGIN = 45;
/** A heading lower on its page than this would be parted from what it heads. */
const LOWEST_HEADING = 0.85;
const NOT_IN_FONT = /[^\P{L}\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{Script=Common}]/u;
const FONT_NOTICE =
  "Some names use letters that this PDF's font lacks, and show as boxes. The exports and HTML reports have them.";

export function pdfLayout(report: ReportDocument): DocumentDefinition {
  const { title, subtitle, company, about, stamp, sections } = report;
  const notices = [...report.notices, ...(NOT_IN_FONT.test(JSON.stringify(report)) ? [FONT_NOTICE] : [])];
  const name = [title, company].filter(Boolean).join(' · ');
  return {
    info: { title: printable(name), creator: 'Trisage', producer: 'Trisage' },
    language: 'en',
    pageSize: 'A4',
    pageMargins: [MARGIN, MARGIN, MARGIN, MARGIN + 8],
    defaultStyle: { fontSize: 9.5, lineHeight: 1.2, color: INK.text },
    footer: (page, pages) => ({
      columns: [
        {
          text: [
            words(stamp ? `${stamp} · ` : '', { bold: true, color: TONES.ACT }),
            words(clipped(name, 85)),
          ],
        },
        { text: `Page ${page} of ${pages}`, width: 70, alignment: 'right' },
      ],
      fontSize: 7.5,
      color: INK.faint,
      margin: [MARGIN, 18, MARGIN, 0],
    }),
    pageBreakBefore: ({ headlineLevel, startPosition }) =>
      headlineLevel !== undefined && startPosition.verticalRatio > LOWEST_HEADING,
    content: [
      rule(4, INK.brand, 12),
      ...(company === null ? [] : [words(company, { fontSize: 12, bold: true })]),
      words(title, { fontSize: 23, bold: true, color: INK.brand, lineHeight: 1.05 }),
      words(subtitle, { fontSize: 10.5, color: INK.faint, margin: [0, 0, 0, 8] }),
      blockContent({ kind: 'facts', facts: about }),
      ...notices.map((notice) => panel(words(notice, { fontSize: 9, color: NOTICE.text }), NOTICE.panel)),
      ...sections.flatMap(({ heading, blocks }) => [
        {
          ...words(heading, { fontSize: 13, bold: true, color: INK.brand, margin: [0, 11, 0, 0] }),
          headlineLevel: 1,
        },
        rule(0.5, INK.rule, 7),
        ...blocks.map(blockContent),
      ]),
    ],
  };
}

function rule(height: number, color: string, spaceBelow: number): Content {
  return {
    canvas: [{ type: 'rect', x: 0, y: 0, w: CHART_WIDTH, h: height, color }],
    margin: [0, 0, 0, spaceBelow],
  };
}
