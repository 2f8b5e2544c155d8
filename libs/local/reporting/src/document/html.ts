import { type Block, type Cell, type ReportDocument, richCell, sharesOf, type Table } from './document';
import { HTML_STYLE, stampStyle } from './html-style';
import { escaped } from './text';

/** A report runs nothing and loads nothing. It is in the file too, since a saved copy has no headers. */
export const CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'";

export function toHtml(report: ReportDocument): string {
  const { title, subtitle, company, about, notices, stamp, sections } = report;
  const name = [stamp, title, company].filter(Boolean).join(' · ');
  return [
    '<!doctype html>',
    '<html lang="en"><head><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="${CONTENT_POLICY}">`,
    element('title', name),
    `<style>${HTML_STYLE}${stamp === null ? '' : stampStyle(stamp)}</style></head><body><header>`,
    company === null ? '' : element('p', company, 'company'),
    element('h1', title),
    element('p', subtitle, 'subtitle'),
    blockHtml({ kind: 'facts', facts: about }),
    ...notices.map((notice) => element('p', notice, 'notice')),
    '</header><main>',
    ...sections.flatMap(({ heading, blocks }) => [
      '<section>',
      element('h2', heading),
      ...blocks.map(blockHtml),
      '</section>',
    ]),
    `</main>${element('footer', `${name} · Made with Trisage`)}</body></html>\n`,
  ].join('\n');
}

function element(tag: string, text: string, className?: string): string {
  return `<${tag}${className ? ` class="${className}"` : ''}>${escaped(text)}</${tag}>`;
}

function blockHtml(block: Block): string {
  switch (block.kind) {
    case 'text':
      if (block.style === 'subheading') return element('h3', block.text);
      return block.style === 'code' ? element('pre', block.text) : element('p', block.text, block.style);
    case 'list': {
      const items = block.items.map((item) => element('li', item)).join('');
      return block.start === undefined ? `<ul>${items}</ul>` : `<ol start="${block.start}">${items}</ol>`;
    }
    case 'figures':
      return `<div class="figures">${block.figures
        .map(
          ({ label, value, tone = 'plain' }) =>
            `<div>${element('b', value, tone)} ${element('small', label)}</div>`,
        )
        .join('')}</div>`;
    case 'facts':
      return `<dl>${block.facts.map(([label, value]) => element('dt', label) + element('dd', value)).join('')}</dl>`;
    case 'chart':
      return `<figure>${element('figcaption', block.title)}${block.svg}</figure>`;
    case 'table':
      return tableHtml(block);
  }
}

/** No style attributes: the console shows reports under a policy that refuses them. */
function tableHtml({ columns, rows }: Table): string {
  const aligned = (index: number): string => (columns[index]?.numeric ? ' class="numeric"' : '');
  const headings = sharesOf(columns).map(
    (share, index) =>
      `<th scope="col"${aligned(index)} width="${(share * 100).toFixed(1)}%">${escaped(columns[index]?.heading ?? '')}</th>`,
  );
  const body = rows.map(
    (row) => `<tr>${row.map((cell, index) => `<td${aligned(index)}>${cellHtml(cell)}</td>`).join('')}</tr>`,
  );
  return `<table><thead><tr>${headings.join('')}</tr></thead><tbody>\n${body.join('\n')}\n</tbody></table>`;
}

function cellHtml(cell: Cell): string {
  const { text, details = [], tone } = richCell(cell);
  return [
    tone ? element('b', text, tone) : escaped(text),
    ...details.map((line) => element('small', line)),
  ].join(' ');
}
