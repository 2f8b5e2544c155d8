import { oneLine, tell } from './terminal';

const REDRAW_MS = 100;
const LOG_EVERY_MS = 3_000;
const CLEAR_LINE = '\r\x1b[K';

/** One line that rewrites itself on a terminal, and an occasional line in a log. */
export function progressLine(quietMs = 0): { show(message: string): void; clear(): void } {
  const { isTTY, columns } = process.stderr;
  let showFrom = performance.now() + quietMs;
  return {
    show(message) {
      if (performance.now() < showFrom) return;
      showFrom = performance.now() + (isTTY ? REDRAW_MS : LOG_EVERY_MS);
      if (isTTY) process.stderr.write(CLEAR_LINE + oneLine(message).slice(0, (columns || 80) - 1));
      else tell(message);
    },
    clear() {
      if (isTTY) process.stderr.write(CLEAR_LINE);
    },
  };
}
