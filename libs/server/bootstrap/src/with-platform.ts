import { Platform, Settings } from '@trisage/server/platform';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** A terminal's Ctrl-C arrives twice under `npm start`: once directly, and once passed on by npm. */
const ECHO_MS = 1_000;

/** Runs a command on an open database. A stop signal asks it to end cleanly; a later one ends it at once. */
export async function withPlatform<T>(
  work: (platform: Platform) => Promise<T>,
  settings = new Settings(process.env),
): Promise<T> {
  const asked = new AbortController();
  const stopListening = (): void => STOP_SIGNALS.forEach((signal) => process.off(signal, stop));
  const stop = (): void => {
    asked.abort(new Error('It was stopped.'));
    setTimeout(stopListening, ECHO_MS).unref();
  };
  // A first opening takes seconds, and the caller must get to clean up after a signal then too.
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  let platform: Platform | undefined;
  try {
    platform = await Platform.open(settings);
    asked.signal.throwIfAborted();
    asked.signal.addEventListener('abort', () => platform?.beginStopping());
    return await work(platform);
  } finally {
    await platform?.close();
    stopListening();
  }
}
