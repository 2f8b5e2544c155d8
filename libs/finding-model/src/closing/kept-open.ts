import { distinct } from '@trisage/collections';
import { type History, lastPeriod } from '../findings/history';
import { KEEP_OPEN_REASONS } from './keep-open-reasons';
import { lineNameOf } from './line-scans';

const NAMED_LINES = 3;

/** Why a finding is open although a scan no longer showed it. Null if none has missed it. */
export function keptOpenBecause(history: History): string | null {
  if (lastPeriod(history).to !== null) return null;
  const live = history.trails.filter(({ gone }) => !gone);
  const reason = live.find((trail) => trail.gap)?.gap;
  if (reason) return `A later scan did not show it, but ${KEEP_OPEN_REASONS[reason].why}.`;
  if (history.trails.every(({ gone, isSuperseded }) => !gone || isSuperseded)) return null;
  const names = distinct(live.map((trail) => `${trail.tool ?? trail.scanner} (${lineNameOf(trail)})`));
  const more = names.length > NAMED_LINES ? ` and ${names.length - NAMED_LINES} more` : '';
  return `One scan no longer shows it, but it was still there in the latest by ${names.slice(0, NAMED_LINES).join(', ')}${more}.`;
}
