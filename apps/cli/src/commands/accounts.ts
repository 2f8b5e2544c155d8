import type { Account, Accounts, Tier } from '@trisage/intel/access';
import type { Command } from 'commander';
import { positiveInteger } from '../arguments';
import { print, tell } from '../output/terminal';
import { withPlatform } from '@trisage/server/bootstrap';

type Limit = number | 'tier';

export function addAccounts(program: Command): void {
  const accounts = program.command('accounts').description("manage intel-api's accounts");
  const change = (name: string, description: string): Command =>
    accounts
      .command(name)
      .description(description)
      .requiredOption('--email <address>', "the account's address");

  accounts
    .command('list')
    .description('list the accounts')
    .action(() => withAccounts(async (all) => show(await all.list())));
  change('set-tier', "set an account's tier")
    .requiredOption('--tier <tier>', 'community, developer, pro, scale or enterprise')
    .action(setTier);
  change('set-limits', "set an account's contract limits")
    .option('--per-minute <n>', 'calls a minute, or "tier" for the usual', limit)
    .option('--per-day <n>', 'calls a day, or "tier" for the usual', limit)
    .action(setLimits);
  change('entitle', 'grant an add-on')
    .argument('[add-on]', 'which one', 'offensive')
    .option('--remove', 'take it away instead')
    .action(entitle);
}

export async function tierOf(name: string): Promise<Tier> {
  const { parseTier, TIERS } = await import('@trisage/intel/access');
  const tier = parseTier(name);
  if (!tier) throw new Error(`--tier must be pro or one of ${TIERS.join(', ')}, not "${name}".`);
  return tier;
}

/** Nothing is shortened, and no cell is empty, so that scripts can split the lines. */
export async function printColumns(titles: string[], rows: (string | number | null)[][]): Promise<void> {
  const lines = [titles, ...rows.map((row) => row.map((cell) => String(cell ?? '-')))];
  const widths = titles.map((_, at) =>
    lines.reduce((most, line) => Math.max(most, line[at]?.length ?? 0), 0),
  );
  const padded = lines.map((line) =>
    line
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  await print(`${padded.join('\n')}\n`);
}

function limit(text: string): Limit {
  return text === 'tier' ? text : positiveInteger(text);
}

async function setTier(flags: { email: string; tier: string }): Promise<void> {
  const tier = await tierOf(flags.tier);
  const { effectiveTier } = await changeAccount(flags.email, (accounts, email) =>
    accounts.setTier(email, tier),
  );
  if (effectiveTier !== tier) tell(`Its licence keeps it at ${effectiveTier} until that lapses.`);
}

async function setLimits({
  email,
  perMinute,
  perDay,
}: {
  email: string;
  perMinute?: Limit;
  perDay?: Limit;
}): Promise<void> {
  if (!perMinute && !perDay) throw new Error('Give --per-minute, --per-day or both.');
  const limits = {
    perMinute: perMinute === 'tier' ? null : perMinute,
    perDay: perDay === 'tier' ? null : perDay,
  };
  await changeAccount(email, (accounts, address) => accounts.setLimits(address, limits));
}

async function entitle(name: string, { email, remove }: { email: string; remove?: boolean }): Promise<void> {
  const { ENTITLEMENTS } = await import('@trisage/intel/access');
  const addOn = ENTITLEMENTS.find((known) => known === name.toLowerCase());
  if (!addOn) throw new Error(`The add-on must be one of ${ENTITLEMENTS.join(', ')}, not "${name}".`);
  const { effectiveTier } = await changeAccount(email, (accounts, address) =>
    accounts.entitle(address, addOn, !remove),
  );
  if (!remove && effectiveTier !== 'enterprise') tell('The add-on works only on the Enterprise tier.');
}

async function changeAccount(
  email: string,
  change: (accounts: Accounts, email: string) => Promise<Account>,
): Promise<Account> {
  const address = (await import('@trisage/intel/access')).requireEmail(email);
  const account = await withAccounts((accounts) => change(accounts, address));
  await show([account]);
  return account;
}

async function withAccounts<T>(work: (accounts: Accounts) => Promise<T>): Promise<T> {
  const { Accounts } = await import('@trisage/intel/access');
  return withPlatform(({ database, clock }) => work(new Accounts(database, clock)));
}

function show(accounts: Account[]): Promise<void> {
  return printColumns(
    ['EMAIL', 'TIER', 'VERIFIED', 'KEYS', 'PER-MINUTE', 'PER-DAY', 'ADD-ONS', 'LICENCE'],
    accounts.map((account) => [
      account.email,
      account.effectiveTier,
      account.verifiedAt ? 'yes' : 'no',
      account.activeKeys,
      account.perMinute,
      account.perDay,
      account.entitlements.join(',') || null,
      account.licenceTier && `${account.licenceTier} until ${account.licenceExpiresAt?.slice(0, 10)}`,
    ]),
  );
}
