import { addDays, type Day } from '@trisage/cve-model';
import type { Command } from 'commander';
import { day, oneOf, positiveInteger } from '../arguments';
import { print, tell } from '../output/terminal';
import { withPlatform } from '../with-platform';

interface IssueFlags {
  email: string;
  tier?: string;
  scope: 'read' | 'admin';
  expires?: Day;
  perMinute?: number;
  perDay?: number;
}

export function addKeys(program: Command): void {
  program
    .command('keys')
    .description("manage intel-api's keys")
    .command('issue')
    .description('print a new key, making its account if needed')
    .requiredOption('--email <address>', "the account's address")
    .option(
      '--tier <tier>',
      'community (for a new account, the default), developer, pro, scale or enterprise',
    )
    .option('--scope <scope>', 'read or admin', oneOf(['read', 'admin']), 'read')
    .option('--expires <day>', 'the last day, in UTC, on which it works', day)
    .option('--per-minute <n>', "the account's contract limit on calls a minute", positiveInteger)
    .option('--per-day <n>', "the account's contract limit on calls a day", positiveInteger)
    .action(issue);
}

async function issue({ tier: tierName, expires, ...request }: IssueFlags): Promise<void> {
  const { ApiKeys, parseTier, TIERS } = await import('@trisage/intel/access');
  const tier = tierName === undefined ? undefined : parseTier(tierName);
  if (tier === null) throw new Error(`--tier must be pro or one of ${TIERS.join(', ')}, not "${tierName}".`);

  await withPlatform(async ({ database, clock }) => {
    const expiresAt = expires === undefined ? undefined : new Date(Date.parse(expires) + 86_400_000);
    await print(`${await new ApiKeys(database, clock).issue({ ...request, tier, expiresAt })}\n`);
    tell('Keep this key now: only its hash is stored, so it cannot be shown again.');
    if (expires && expires < clock.today()) tell(`It has expired already, since ${addDays(expires, 1)}.`);
  });
}
