import { INK, NOTICE, TONES } from './document';

export const HTML_STYLE = `
@page { size: A4; margin: 16mm 16mm 18mm; @bottom-right { content: "Page " counter(page) " of " counter(pages); font: 8pt sans-serif; color: ${INK.faint}; } }
* { box-sizing: border-box; }
html { background: #fff; color-scheme: light; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { max-width: 60em; margin: 0 auto; padding: 2.5em 2em; color: ${INK.text}; overflow-wrap: anywhere;
  font: 14px/1.45 Roboto, "Segoe UI", "Helvetica Neue", Arial, sans-serif; }
header { border-top: 0.4em solid ${INK.brand}; padding-top: 1em; }
h1 { margin: 0; font-size: 2.3em; line-height: 1.2; color: ${INK.brand}; }
h2 { margin: 1.5em 0 0.6em; padding-bottom: 0.2em; font-size: 1.35em; color: ${INK.brand}; border-bottom: 1px solid ${INK.rule}; }
h3, figcaption { margin: 1.1em 0 0.4em; font-size: 1.05em; font-weight: 600; }
h1, h2, h3, .note { break-after: avoid; }
p, ul, ol { margin: 0 0 0.7em; }
ul, ol { padding-left: 1.4em; }
li { margin-bottom: 0.3em; }
pre { padding: 0.7em; background: ${INK.panel}; white-space: pre-wrap; font-size: 0.9em; }
.company { margin: 0; font-size: 1.2em; font-weight: 600; }
.subtitle { color: ${INK.faint}; font-size: 1.1em; }
.lead { font-size: 1.15em; }
.note, small, footer { color: ${INK.faint}; font-size: 0.9em; }
small { display: block; margin-top: 0.15em; }
footer { margin-top: 2.5em; padding-top: 0.6em; border-top: 1px solid ${INK.rule}; }
.notice { padding: 0.6em 0.9em; background: ${NOTICE.panel}; color: ${NOTICE.text}; }
dl { display: grid; grid-template-columns: 10em 1fr; gap: 0.2em 1em; margin: 0 0 1em; font-size: 0.95em; }
dt { color: ${INK.faint}; }
dd { margin: 0; }
.figures { display: flex; flex-wrap: wrap; gap: 0.6em; margin: 1em 0; }
.figures div { flex: 1 1 7em; padding: 0.7em 0.9em; background: ${INK.panel}; }
.figures b { display: block; font-size: 1.9em; line-height: 1.2; }
figure { margin: 0 0 1em; }
svg { width: 100%; height: auto; }
figure, .figures, tr { break-inside: avoid; }
table { width: 100%; margin: 0 0 1em; border-collapse: collapse; table-layout: fixed; font-size: 0.88em; }
th { background: ${INK.panel}; color: ${INK.brand}; }
th, td { padding: 0.45em 0.5em; border-bottom: 1px solid ${INK.rule}; text-align: left; vertical-align: top; }
.numeric { text-align: right; font-variant-numeric: tabular-nums; }
${Object.entries(TONES)
  .map(([tone, colour]) => `.${tone} { color: ${colour}; }`)
  .join('\n')}
@media print { body { max-width: none; padding: 0; font-size: 9.5pt; } }
`;

/** Puts the words at the foot of every printed page. */
export function stampStyle(stamp: string): string {
  const words = stamp.replace(/[^\w ]/g, '');
  return `@page { @bottom-left { content: "${words}"; font: bold 8pt sans-serif; color: ${TONES.ACT}; } }\n`;
}
