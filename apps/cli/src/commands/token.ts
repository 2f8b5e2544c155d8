import type { Command } from 'commander';
import { print, tell } from '../output/terminal';
import { withPlatform } from '@trisage/server/bootstrap';

export function addToken(program: Command): void {
  program
    .command('token')
    .description("manage local-app's access token")
    .command('reset')
    .description('put local-app in production mode with a new token, and print it')
    .action(reset);
}

async function reset(): Promise<void> {
  const { resetAccessToken } = await import('@trisage/local/identity');
  await print(`${await withPlatform(resetAccessToken)}\n`);
  tell('local-app is in production mode, and its earlier token is void. Named tokens still work.');
}
