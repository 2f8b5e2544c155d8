import { type CatalogServices, catalogServices } from '@trisage/server/catalog';
import type { RunningServer } from '@trisage/server/http';
import { messageOf, type Platform } from '@trisage/server/platform';
import { once } from 'node:events';
import { runMain } from './run-main';
import { withPlatform } from './with-platform';

export interface StartedServer extends RunningServer {
  /** What a browser finds at its address. */
  site: string;
}

export type StartServer = (platform: Platform, catalog: CatalogServices) => Promise<StartedServer>;

/** Runs the servers and the scheduled jobs until the process is told to stop. */
export async function runServers(
  platform: Platform,
  catalog: CatalogServices,
  starters: readonly StartServer[],
  onListening?: (servers: readonly StartedServer[]) => Promise<unknown>,
): Promise<void> {
  const servers: StartedServer[] = [];
  try {
    await platform.scheduleUpkeep();
    for (const start of starters) servers.push(await start(platform, catalog));
    await catalog.scheduler.start();
    for (const { name, url, site } of servers)
      console.log(`${name} is listening on ${url} (open it for the ${site}; API docs: ${url}/docs)`);
    await onListening?.(servers);
    if (!platform.stopping.aborted) await once(platform.stopping, 'abort');
    platform.log.info('Stopping');
  } finally {
    platform.beginStopping();
    await Promise.all(servers.map((server) => server.close()));
    await catalog.scheduler.idle();
  }
}

/** The whole of a server's own entry point. It exits with 2 on a failure, as `trisage serve` does. */
export function serveAlone(...starters: StartServer[]): void {
  runMain(() =>
    withPlatform((platform) => runServers(platform, catalogServices(platform), starters)).catch(
      (error: unknown) => {
        console.error(messageOf(error));
        process.exitCode = 2;
      },
    ),
  );
}
