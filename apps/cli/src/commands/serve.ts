import { type CatalogServices, catalogServices } from '@trisage/server/catalog';
import { type Platform, Settings } from '@trisage/server/platform';
import { Argument, type Command } from 'commander';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { demoEnvironment, demoGuide, fillDemo } from '../demo';
import { print } from '../output/terminal';
import { withPlatform } from '../with-platform';

// Loaded on demand, so that the other commands start without Nest.
const STARTERS = {
  'local-app': async () => (await import('@trisage/local-app')).startLocalApp,
  'intel-api': async () => (await import('@trisage/intel-api')).startIntelApi,
};

type ServerName = keyof typeof STARTERS;
type Urls = Partial<Record<ServerName, string>>;

const PAGES: Record<string, string> = { 'local-app': 'console', 'intel-api': 'account portal' };
const SERVER_NAMES = Object.keys(STARTERS) as ServerName[];

export function addServe(program: Command): void {
  const server = (): Argument => new Argument('[server]', 'start only this one').choices(SERVER_NAMES);
  program
    .command('serve')
    .description('start both servers, and keep the catalog up to date')
    .addArgument(server())
    .action(serve);
  program
    .command('demo')
    .description('start both servers offline, on sample data that is thrown away')
    .addArgument(server())
    .action(demo);
}

function serve(only: ServerName | undefined): Promise<void> {
  return withPlatform((platform) => runServers(platform, catalogServices(platform), only));
}

async function demo(only: ServerName | undefined): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), 'trisage-demo-'));
  try {
    const settings = new Settings(demoEnvironment(process.env, directory), true);
    await withPlatform(async (platform) => {
      const services = catalogServices(platform);
      const key = await fillDemo(platform, services);
      await runServers(platform, services, only, (urls) => demoGuide(urls, key));
    }, settings);
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

/** Runs until the process is told to stop. */
async function runServers(
  platform: Platform,
  services: CatalogServices,
  only: ServerName | undefined,
  guide?: (urls: Urls) => string,
): Promise<void> {
  const running: { name: string; url: string; close(): Promise<void> }[] = [];
  try {
    await platform.scheduleUpkeep();
    for (const name of only ? [only] : SERVER_NAMES)
      running.push(await (await STARTERS[name]())(platform, services));
    await services.scheduler.start();
    for (const { name, url } of running)
      await print(`${name} is listening on ${url} (open it for the ${PAGES[name]}; API docs: ${url}/docs)\n`);
    if (guide) await print(guide(Object.fromEntries(running.map(({ name, url }) => [name, url]))));
    if (!platform.stopping.aborted) await once(platform.stopping, 'abort');
    platform.log.info('Stopping');
  } finally {
    platform.beginStopping();
    await Promise.all(running.map((server) => server.close()));
    await services.scheduler.idle();
  }
}
