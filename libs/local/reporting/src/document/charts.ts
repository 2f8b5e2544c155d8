import { type Chart, INK, type Tone, TONES } from './document';
import { clipped, escaped, number } from './text';

/** The width of an A4 page's text, in points, so that a PDF draws a chart unscaled. */
export const CHART_WIDTH = 505;
const LEGEND_HEIGHT = 20;
const FONT_SIZE = 8.5;
const LETTER_WIDTH = 4.9;

export interface Series {
  name: string;
  tone: Tone;
}

export interface Bar {
  label: string;
  /** One for each series, stacked. */
  values: number[];
  /** Shown in place of the total. */
  caption?: string;
}

const totalOf = ({ values }: Bar): number => values.reduce((sum, value) => sum + value, 0);
const at = (value: number): string => value.toFixed(1);

/** Horizontal bars, each with its total. */
export function barChart(
  title: string,
  series: readonly Series[],
  bars: readonly Bar[],
  withLegend = true,
): Chart {
  const labels = bars.map(({ label }) => clipped(label, 38));
  const left = Math.max(0, ...labels.map(({ length }) => length)) * LETTER_WIDTH + 18;
  const top = withLegend && series.length > 1 ? LEGEND_HEIGHT : 2;
  const scale = (CHART_WIDTH - left - 85) / (Math.max(0, ...bars.map(totalOf)) || 1);
  const rows = bars.map((bar, index) => {
    const y = top + index * 18;
    return [
      text(left - 8, y + 9.5, labels[index] ?? '', 'end', INK.text),
      ...stacked(bar, series).map(({ from, size, tone }) =>
        box(left + from * scale, y, size * scale, 13, tone),
      ),
      text(left + totalOf(bar) * scale + 5, y + 9.5, bar.caption ?? number(totalOf(bar)), 'start', INK.text),
    ];
  });
  return chart(title, top + bars.length * 18, [...(top > 2 ? legend(series) : []), ...rows.flat()]);
}

/** Columns along an axis, such as time. */
export function columnChart(
  title: string,
  series: readonly Series[],
  bars: readonly Bar[],
  unit = '',
): Chart {
  const [left, top, height] = [42, series.length > 1 ? LEGEND_HEIGHT + 6 : 8, 105];
  const step = roundStep(Math.max(1, ...bars.map(totalOf)) / 4);
  const scale = height / (4 * step);
  const slot = (CHART_WIDTH - left - 22) / Math.max(1, bars.length);
  const width = Math.min(slot * 0.76, 40);
  const longestLabel = Math.max(0, ...bars.map(({ label }) => label.length)) * LETTER_WIDTH + 12;
  const labelEvery = Math.ceil(longestLabel / slot);

  const grid = [0, 1, 2, 3, 4].flatMap((line) => {
    const y = top + height - line * step * scale;
    return [
      `<path d="M${left} ${at(y)}H${CHART_WIDTH - 22}" stroke="${INK.rule}" stroke-width="0.6"/>`,
      text(left - 5, y + 3, number(line * step) + unit, 'end', INK.faint),
    ];
  });
  const columns = bars.flatMap((bar, index) => {
    const middle = left + (index + 0.5) * slot;
    const isLabelled = (bars.length - 1 - index) % labelEvery === 0;
    return [
      ...stacked(bar, series).map(({ from, size, tone }) =>
        box(middle - width / 2, top + height - (from + size) * scale, width, size * scale, tone),
      ),
      ...(isLabelled ? [text(middle, top + height + 13, bar.label, 'middle', INK.faint)] : []),
    ];
  });
  return chart(title, top + height + 18, [...(series.length > 1 ? legend(series) : []), ...grid, ...columns]);
}

/** The smallest whole, round number that is no less. */
function roundStep(least: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  const steps = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8].map((factor) => factor * power);
  return steps.find((step) => Number.isInteger(step) && step >= least) ?? 10 * power;
}

function stacked({ values }: Bar, series: readonly Series[]): { from: number; size: number; tone: Tone }[] {
  let end = 0;
  return series
    .map(({ tone }, index) => ({
      from: end,
      size: values[index] ?? 0,
      tone,
      to: (end += values[index] ?? 0),
    }))
    .filter(({ size }) => size > 0);
}

function legend(series: readonly Series[]): string[] {
  let next = 0;
  return series.flatMap(({ name, tone }) => {
    const x = next;
    next += name.length * LETTER_WIDTH + 34;
    return [box(x, 3, 8, 8, tone), text(x + 12, 10, name, 'start', INK.faint)];
  });
}

function box(x: number, y: number, width: number, height: number, tone: Tone): string {
  // One urgent finding among thousands must still be seen.
  const [wide, high] = [Math.max(width, 0.8), Math.max(height, 0.8)];
  return `<rect x="${at(x)}" y="${at(y)}" width="${at(wide)}" height="${at(high)}" fill="${TONES[tone]}"/>`;
}

function text(x: number, y: number, words: string, anchor: string, fill: string): string {
  return `<text x="${at(x)}" y="${at(y)}" text-anchor="${anchor}" font-size="${FONT_SIZE}" fill="${fill}">${escaped(words)}</text>`;
}

function chart(title: string, height: number, shapes: readonly string[]): Chart {
  const size = `width="${CHART_WIDTH}" height="${height}" viewBox="0 0 ${CHART_WIDTH} ${height}"`;
  return {
    kind: 'chart',
    title,
    svg: `<svg ${size} role="img" aria-label="${escaped(title)}">${shapes.join('')}</svg>`,
  };
}
