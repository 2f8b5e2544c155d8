import { setTimeout as delay } from 'node:timers/promises';
import { timed, withLocalApp } from './local-app.mjs';

const QUIET_MS = 1_500;

/** One upload, until it is stored and scored, to a new server. */
export function timeUpload(env, warmUpFile, file) {
  return withLocalApp(env, async ({ upload, probe }) => {
    await upload(warmUpFile);
    await delay(QUIET_MS);
    const before = await probe();
    const { seconds, result } = await timed(() => upload(file));
    const { peakBytes, stallMs } = await probe();
    return { seconds, stallMs, extraBytes: peakBytes - before.bytes, result };
  });
}
