/** By CVE id: a score, or a score and its percentile. A lone score is its own percentile. */
export type EpssValues = Record<string, number | [score: number, percentile: number]>;

export const DEFAULT_EPSS_MODEL = 'v2025.03.14';

/** A daily file. With a null day it has no comment line, like the earliest ones. */
export function epssCsv(day: string | null, scores: EpssValues, model = DEFAULT_EPSS_MODEL): string {
  const comment = day ? `#model_version:${model},score_date:${day}T12:00:00Z\n` : '';
  const rows = Object.entries(scores).map(
    ([id, value]) => `${id},${(typeof value === 'number' ? [value, value] : value).join(',')}\n`,
  );
  return `${comment}cve,epss,percentile\n${rows.join('')}`;
}
