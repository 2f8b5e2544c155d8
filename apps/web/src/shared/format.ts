const DAY_MS = 86_400_000;
const UNKNOWN = 'unknown';

export function count(value: number): string {
  return value.toLocaleString('en');
}

/** "1 finding", "2 findings". */
export function plural(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

/** Never rounds a share to all or nothing. */
export function percent(share: number | null): string {
  if (share === null) return UNKNOWN;
  if (share > 0 && share < 0.001) return '<0.1%';
  if (share < 1 && share > 0.999) return '>99.9%';
  return `${Number((share * 100).toFixed(1))}%`;
}

/** In UTC, as deadlines are. */
export function day(time: string | null): string {
  return time?.slice(0, 10) ?? UNKNOWN;
}

export function dayAndTime(time: string | null): string {
  return time ? `${day(time)} ${time.slice(11, 16)} UTC` : UNKNOWN;
}

/** The time between then and now, in whole units: "3 days". */
export function span(time: string, now = Date.now()): string {
  const ms = Math.abs(Date.parse(time) - now);
  if (ms >= 730 * DAY_MS) return plural(Math.floor(ms / (365 * DAY_MS)), 'year');
  if (ms >= DAY_MS) return plural(Math.floor(ms / DAY_MS), 'day');
  if (ms >= 3_600_000) return plural(Math.floor(ms / 3_600_000), 'hour');
  return plural(Math.max(1, Math.floor(ms / 60_000)), 'minute');
}

/** "3 days ago", "in 2 hours". */
export function relative(time: string, now = Date.now()): string {
  const ahead = Date.parse(time) - now;
  if (Math.abs(ahead) < 60_000) return 'just now';
  return ahead > 0 ? `in ${span(time, now)}` : `${span(time, now)} ago`;
}

/** "in_review" as "In review". */
export function words(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

/** "a, b and 3 more". */
export function someOf(names: readonly string[], shown = 2): string {
  const rest = names.length - shown;
  return names.slice(0, shown).join(', ') + (rest > 0 ? ` and ${count(rest)} more` : '');
}
