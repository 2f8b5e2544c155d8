import { once } from 'node:events';

/** Control and direction characters, with which a report's text could rewrite the screen. */
const UNSAFE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu;

let readerHasGone = false;
// `trisage rank … | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  readerHasGone = true;
  if (error.code === 'EPIPE') return;
  tell(`trisage: the output could not be written: ${error.message}`);
  process.once('exit', () => (process.exitCode = 2));
});

export function oneLine(text: string): string {
  return text.replace(UNSAFE, ' ').replace(/ {2,}/g, ' ').trim();
}

/** Writes a result, at the pace of its reader. False once nobody reads any more. */
export async function print(text: string): Promise<boolean> {
  if (!readerHasGone && !process.stdout.write(text))
    await once(process.stdout, 'drain').catch(() => undefined);
  return !readerHasGone;
}

/** Says something to the person, apart from the result. */
export function tell(message: string): void {
  process.stderr.write(`${message.split('\n').map(oneLine).join('\n')}\n`);
}

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString('en')} ${number === 1 ? noun : plural}`;
}
