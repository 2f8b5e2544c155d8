import pino from 'pino';
import type { LogLevel } from './config/settings';

export type Log = pino.Logger;

/** JSON lines on standard error, which leaves standard output to the commands' results. */
export function createLog(level: LogLevel): Log {
  return pino(
    {
      level,
      base: { pid: process.pid },
      timestamp,
      formatters: { level: (label) => ({ level: label }) },
      // A database error's other properties can quote stored values.
      serializers: { err: ({ name, message, stack }: Error) => ({ name, message, stack }) },
    },
    { write: writeSoon },
  );
}

let lastStamp = { at: 0, text: '' };

/** Formatting the time is a third of a line's cost, and a busy server logs many lines in a millisecond. */
function timestamp(): string {
  const at = Date.now();
  if (at !== lastStamp.at) lastStamp = { at, text: `,"time":"${new Date(at).toISOString()}"` };
  return lastStamp.text;
}

let unwritten = '';
process.on('exit', writeNow);

/** One write for each turn of the event loop: one for each request would cost as much as answering it. */
function writeSoon(line: string): void {
  if (unwritten === '') setImmediate(writeNow);
  unwritten += line;
}

function writeNow(): void {
  if (unwritten !== '') process.stderr.write(unwritten);
  unwritten = '';
}
