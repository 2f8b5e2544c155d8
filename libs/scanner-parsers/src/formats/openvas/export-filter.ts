import type { Confidence } from '@trisage/cve-model';
import { asNumber } from '@trisage/text-streams';
import type { Extent, Severity } from '../../types';

/** The letter of each rating in `levels`, and the lowest score that it has. */
const LEVELS: readonly { severity: Severity; letter: string; from: number }[] = [
  { severity: 'critical', letter: 'c', from: 9 },
  { severity: 'high', letter: 'h', from: 7 },
  { severity: 'medium', letter: 'm', from: 4 },
  { severity: 'low', letter: 'l', from: 0.1 },
  { severity: 'info', letter: 'g', from: 0 },
];
/** The lowest quality of detection of each confidence. */
export const QUALITIES: readonly { confidence: Confidence; from: number }[] = [
  { confidence: 'certain', from: 95 },
  { confidence: 'firm', from: 70 },
  { confidence: 'tentative', from: 0 },
];
/** These change how results are shown, or choose whole scans. */
const HARMLESS =
  /^(?:first|rows|sort|sort-reverse|apply_overrides|overrides|notes|timezone|result_hosts_only|autofp|show_closed_cves|delta_states|compliance_levels|_?(?:task|report)_id|host)=/;
const LEAST_SCORE = /^(?:severity>|min_cvss_base=)([\d.]*)$/;

/** What an export says about how it was filtered and paged. */
export class ExportFilter {
  term = '';
  /** The place of its first result among all, from 1, and the most that a page holds. */
  page: { start: number | null; max: number | null } = { start: null, max: null };
  /** How many results pass the filter, on all pages. */
  total: number | null = null;
  listed = 0;

  extent(): Extent {
    const words = this.term.toLowerCase().split(/\s+/).filter(Boolean);
    const valueOf = (name: string): string | undefined =>
      words.find((word) => word.startsWith(`${name}=`))?.slice(name.length + 1);
    const start = this.page.start ?? asNumber(valueOf('first')) ?? 1;
    const max = this.page.max ?? asNumber(valueOf('rows')) ?? -1;
    const isPage = start > 1 || (max > 0 && (this.total === null ? this.listed >= max : this.total > max));
    const isSearch = words.some(
      (word) =>
        word !== 'and' &&
        !HARMLESS.test(word) &&
        !LEAST_SCORE.test(word) &&
        !/^(?:levels|min_qod)=/.test(word),
    );
    if (isPage || isSearch) return { isIncomplete: true };

    const letters = valueOf('levels') || 'chmlg';
    const leastScore = Math.max(0, ...words.map(leastScoreOf));
    // Before `c` was added, `h` stood for both.
    const shown = LEVELS.filter(
      ({ letter, from }) =>
        from >= leastScore && (letters.includes(letter) || (letter === 'c' && letters.includes('h'))),
    );
    const leastQuality = asNumber(valueOf('min_qod')) ?? 0;
    const sure = QUALITIES.filter(({ from }) => from >= leastQuality);
    return {
      ...(shown.length < LEVELS.length && { severities: shown.map(({ severity }) => severity) }),
      ...(sure.length < QUALITIES.length && { confidences: sure.map(({ confidence }) => confidence) }),
    };
  }
}

function leastScoreOf(word: string): number {
  const score = asNumber(LEAST_SCORE.exec(word)?.[1]);
  return score === null ? 0 : score + (word.includes('>') ? 0.05 : 0);
}
