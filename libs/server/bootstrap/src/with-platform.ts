import { openReader, Platform, type Reader, Settings } from '@trisage/server/platform';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** A terminal's Ctrl-C arrives twice under `npm start`: once directly, and once passed on by npm. */
const ECHO_MS = 1_000;

/** Runs a command on an open database. */
export async function withPlatform<T>(
  work: (platform: Platform) => Promise<T>,
  settings = new Settings(process.env),
): Promise<T> {
  return withStopSignal(async (asked) => {
    const platform = await Platform.open(settings);
    try {
      asked.throwIfAborted();
      asked.addEventListener('abort', () => platform.beginStopping());
      return await work(platform);
    } finally {
      await platform.close();
    }
  });
}

/** The same for a command that only reads, which starts sooner unless the schema must be brought up to date. */
export function withReader<T>(
  work: (reader: Reader, stopping: AbortSignal) => Promise<T>,
  settings: Settings,
): Promise<T> {
  return withStopSignal(async (asked) => {
    const opened = (await openReader(settings)) ?? (await Platform.open(settings));
    try {
      asked.throwIfAborted();
      return await work(opened instanceof Platform ? opened.database : opened, asked);
    } finally {
      await opened.close();
    }
  });
}

/** A stop signal asks the work to end cleanly; a later one ends the process at once. */
async function withStopSignal<T>(work: (asked: AbortSignal) => Promise<T>): Promise<T> {
  const asked = new AbortController();
  const stopListening = (): void => STOP_SIGNALS.forEach((signal) => process.off(signal, stop));
  const stop = (): void => {
    asked.abort(new Error('It was stopped.'));
    setTimeout(stopListening, ECHO_MS).unref();
  };
  // A first opening takes seconds, and the caller must get to clean up after a signal then too.
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  return work(asked.signal).finally(stopListening);
}
