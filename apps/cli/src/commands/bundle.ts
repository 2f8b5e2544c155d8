import { BUNDLE, catalogServices } from '@trisage/server/catalog';
import { checkDestination, readPrivateKeyFile, writeArchive } from '@trisage/server/platform';
import type { Command } from 'commander';
import { stat } from 'node:fs/promises';
import { aboutFile } from '../file-errors';
import { print } from '../output/terminal';
import { withPlatform } from '@trisage/server/bootstrap';

export function addBundle(program: Command): void {
  program
    .command('bundle')
    .description("write the catalog's feeds to one file, for `sync --from` on another machine")
    .argument('<file>', 'where to write it')
    .option('--key <file>', 'sign it with this key, from `trisage licence keygen`')
    .action(runBundle);
}

async function runBundle(file: string, { key }: { key?: string }): Promise<void> {
  const privateKey = key === undefined ? null : readPrivateKeyFile(key, '--key');
  await checkDestination(file, BUNDLE.format).catch(aboutFile(file));
  await withPlatform(async (platform) => {
    const { sync, bundler } = catalogServices(platform);
    const lock = await sync.waitForLock({ signal: platform.stopping });
    await writeArchive(file, bundler.lines({ privateKey }), platform.stopping).finally(() => lock.release());
  }).catch(aboutFile(file));
  await print(
    `${file}: ${((await stat(file)).size / 1e6).toFixed(1)} MB, ${privateKey ? 'signed' : 'not signed'}.\n`,
  );
}
