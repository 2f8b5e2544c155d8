import { Platform, Settings } from '@trisage/server/platform';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** A terminal's Ctrl-C arrives twice under `npm start`: once directly, and once passed on by npm. */
const ECHO_MS = 1_000;

/** Runs a command on an open database. A stop signal asks it to end cleanly; a later one ends it at once. */
export async function withPlatform<T>(
  work: (platform: Platform) => Promise<T>,
  settings = new Settings(process.env),
): Promise<T> {
  const platform = await Platform.open(settings);
  const stopListening = (): void => STOP_SIGNALS.forEach((signal) => process.off(signal, stop));
  const stop = (): void => {
    platform.beginStopping();
    setTimeout(stopListening, ECHO_MS).unref();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    return await work(platform);
  } finally {
    await platform.close();
    stopListening();
  }
}
