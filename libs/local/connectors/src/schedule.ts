import type { InputType } from '@trisage/server/http';
import { nextTimeOf } from '@trisage/server/platform';

const MANUAL = 'manual';
const PATTERNS = new Map([
  ['hourly', '0 * * * *'],
  ['daily', '0 3 * * *'],
  ['weekly', '0 3 * * 1'],
]);

/** Null for a connector that runs only when it is asked to. */
export function nextRunOf(schedule: string, after: Date): string | null {
  return schedule === MANUAL ? null : nextTimeOf(PATTERNS.get(schedule) ?? schedule, after).toISOString();
}

export const scheduleText: InputType<string> = {
  schema: { type: 'string', maxLength: 100 },
  expected: 'hourly, daily, weekly, manual, or a cron pattern of five fields',
  read(value) {
    const given = typeof value === 'string' && value.length <= 100 ? value.trim().toLowerCase() : '';
    if (given === MANUAL || PATTERNS.has(given)) return given;
    if (given.split(/\s+/).length !== 5) return undefined;
    try {
      nextRunOf(given, new Date());
      return given;
    } catch {
      return undefined;
    }
  },
};
