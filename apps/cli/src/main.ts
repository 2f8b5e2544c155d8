#!/usr/bin/env node
import { messageOf, productVersion } from '@trisage/server/platform';
import { Command, CommanderError } from 'commander';
import { addAccounts } from './commands/accounts';
import { addBacktest } from './commands/backtest';
import { addBackup } from './commands/backup';
import { addBundle } from './commands/bundle';
import { addChains } from './commands/chains';
import { addCoverage } from './commands/coverage';
import { addImport } from './commands/import';
import { addKeys } from './commands/keys';
import { addLicence } from './commands/licence';
import { addRank } from './commands/rank';
import { addServe } from './commands/serve';
import { addSync } from './commands/sync';
import { addToken } from './commands/token';
import { withPlainContextFlags } from './context-flags';
import { EXIT } from './exit-codes';
import { tell } from './output/terminal';

const program = new Command('trisage')
  .description('Tells you which vulnerabilities to fix first, why, and by when.')
  .version(productVersion())
  .showHelpAfterError('Add --help for the options.')
  .exitOverride();

for (const add of [
  addServe,
  addSync,
  addRank,
  addImport,
  addToken,
  addKeys,
  addAccounts,
  addLicence,
  addChains,
  addCoverage,
  addBacktest,
  addBundle,
  addBackup,
])
  add(program);

async function main(): Promise<void> {
  await program.parseAsync(withPlainContextFlags(process.argv));
}

main().catch((error: unknown) => {
  // Commander has printed its own message, but would exit with 1, which here means a finding.
  if (!(error instanceof CommanderError)) tell(`trisage: ${messageOf(error)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.error;
});
