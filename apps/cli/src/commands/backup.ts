import { open } from 'node:fs/promises';
import { backUp, restore, type RestoreOptions } from '@trisage/server/backup';
import { withPlatform } from '@trisage/server/bootstrap';
import type { Command } from 'commander';
import { aboutFile } from '../file-errors';
import { progressLine } from '../output/progress';
import { count, print, tell } from '../output/terminal';
import { loadUserTables } from '../user-tables';

export function addBackup(program: Command): void {
  program
    .command('backup')
    .description('write all that is stored to one file; the servers may go on running')
    .argument('<file>', 'where to write it')
    .action(runBackup);
  program
    .command('restore')
    .description('replace all that is stored by a backup; stop the servers first')
    .argument('<file>', 'a backup of this release or an earlier one')
    .option('--force', 'replace a database that holds findings, accounts or settings')
    .option('--without-secrets', 'go on although the secret key is another')
    .action(runRestore);
}

async function runBackup(file: string): Promise<void> {
  const progress = progressLine();
  const { rows } = await withPlatform(async (platform) =>
    backUp(platform, file, { userTables: await loadUserTables(), onProgress: progress.show }),
  )
    .catch(aboutFile(file))
    .finally(progress.clear);
  await print(`${file}: ${count(rows, 'row')} backed up.\n`);
  tell(
    'The secret key is not in it. Keep that too: it is TRISAGE_SECRET_KEY, or secret.key in the data directory.',
  );
}

async function runRestore(file: string, options: Omit<RestoreOptions, 'userTables'>): Promise<void> {
  await (await open(file).catch(aboutFile(file))).close();
  const progress = progressLine();
  const { rows, createdAt, release } = await withPlatform(async (platform) =>
    restore(platform, file, { ...options, userTables: await loadUserTables(), onProgress: progress.show }),
  )
    .catch(aboutFile(file))
    .finally(progress.clear);
  await print(`Restored ${count(rows, 'row')}, as Trisage ${release} held them at ${createdAt}.\n`);
}
