#!/usr/bin/env node
import { runMain } from '@trisage/server/bootstrap';
import { messageOf, productVersion } from '@trisage/server/platform';
import { Command, CommanderError } from 'commander';
import { withPlainContextFlags } from './context-flags';
import { EXIT } from './exit-codes';
import { tell } from './output/terminal';

const program = new Command('trisage')
  .description('Tells you which vulnerabilities to fix first, why, and by when.')
  .version(productVersion())
  .showHelpAfterError('Add --help for the options.')
  .exitOverride();

const COMMANDS = new Map([
  ['serve', async () => (await import('./commands/serve')).addServe],
  ['sync', async () => (await import('./commands/sync')).addSync],
  ['rank', async () => (await import('./commands/rank')).addRank],
  ['import', async () => (await import('./commands/import')).addImport],
  ['migrate', async () => (await import('./commands/migrate')).addMigrate],
  ['token', async () => (await import('./commands/token')).addToken],
  ['keys', async () => (await import('./commands/keys')).addKeys],
  ['accounts', async () => (await import('./commands/accounts')).addAccounts],
  ['licence', async () => (await import('./commands/licence')).addLicence],
  ['chains', async () => (await import('./commands/chains')).addChains],
  ['coverage', async () => (await import('./commands/coverage')).addCoverage],
  ['backtest', async () => (await import('./commands/backtest')).addBacktest],
  ['bundle', async () => (await import('./commands/bundle')).addBundle],
  ['backup', async () => (await import('./commands/backup')).addBackup],
]);

async function main(): Promise<void> {
  // Only the named command is loaded. Help, mistakes and the commands that share a file need them all.
  const named = COMMANDS.get(process.argv[2] ?? '');
  for (const load of named ? [named] : COMMANDS.values()) (await load())(program);
  await program.parseAsync(withPlainContextFlags(process.argv));
}

function report(error: unknown): void {
  // Commander has printed its own message, but would exit with 1, which here means a finding.
  if (!(error instanceof CommanderError)) tell(`trisage: ${messageOf(error)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.error;
}

runMain(() => main().catch(report));
