import { runServers, type StartServer, withPlatform } from '@trisage/server/bootstrap';
import { catalogServices } from '@trisage/server/catalog';
import { Settings } from '@trisage/server/platform';
import { Argument, type Command } from 'commander';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { demoEnvironment, demoGuide, fillDemo } from '../demo';
import { print } from '../output/terminal';

// Loaded on demand, so that the other commands start without Nest.
const STARTERS = {
  'local-app': async () => (await import('@trisage/local-app')).startLocalApp,
  'intel-api': async () => (await import('@trisage/intel-api')).startIntelApi,
};

type ServerName = keyof typeof STARTERS;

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

function load(only: ServerName | undefined): Promise<StartServer[]> {
  return Promise.all((only ? [only] : SERVER_NAMES).map((name) => STARTERS[name]()));
}

function serve(only: ServerName | undefined): Promise<void> {
  return withPlatform(async (platform) => runServers(platform, catalogServices(platform), await load(only)));
}

async function demo(only: ServerName | undefined): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), 'trisage-demo-'));
  try {
    const settings = new Settings(demoEnvironment(process.env, directory), true);
    await withPlatform(async (platform) => {
      const services = catalogServices(platform);
      const key = await fillDemo(platform, services);
      await runServers(platform, services, await load(only), (servers) =>
        print(demoGuide(Object.fromEntries(servers.map(({ name, url }) => [name, url])), key)),
      );
    }, settings);
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
