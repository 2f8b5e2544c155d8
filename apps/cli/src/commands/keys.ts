import { addDays, type Day } from '@trisage/cve-model';
import type { ApiKeys, StoredKey } from '@trisage/intel/access';
import type { Command } from 'commander';
import { day, oneOf, positiveInteger } from '../arguments';
import { count, print, tell } from '../output/terminal';
import { withPlatform } from '@trisage/server/bootstrap';
import { printColumns, tierOf } from './accounts';

interface IssueFlags {
  email: string;
  tier?: string;
  scope: 'read' | 'admin';
  expires?: Day;
  perMinute?: number;
  perDay?: number;
}

interface WhichKey {
  email?: string;
}

const KEEP_IT = 'Keep this key now: only its hash is stored, so it cannot be shown again.';

export function addKeys(program: Command): void {
  const keys = program.command('keys').description("manage intel-api's keys");
  keys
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
  for (const [name, description, action] of [
    ['rotate', 'revoke a key and print a new one, with the same scope and expiry', rotate],
    ['revoke', 'stop a key from working', revoke],
  ] as const) {
    keys
      .command(name)
      .description(description)
      .argument('[key]', 'its id or prefix, as `keys list` shows them, or the key itself')
      .option('--email <address>', "the account's address; enough if it has one active key")
      .action(action);
  }
  keys
    .command('list')
    .description('list the keys')
    .option('--email <address>', "only this account's")
    .action(list);
}

async function issue({ tier: tierName, expires, ...request }: IssueFlags): Promise<void> {
  const { Accounts, ApiKeys, requireEmail, TIER_TABLE } = await import('@trisage/intel/access');
  const tier = tierName === undefined ? undefined : await tierOf(tierName);

  await withPlatform(async ({ database, clock }) => {
    const expiresAt = expires === undefined ? undefined : new Date(Date.parse(expires) + 86_400_000);
    await print(`${await new ApiKeys(database, clock).issue({ ...request, tier, expiresAt })}\n`);
    tell(KEEP_IT);
    if (expires && expires < clock.today()) tell(`It has expired already, since ${addDays(expires, 1)}.`);
    const { activeKeys, effectiveTier } = await new Accounts(database, clock).byEmail(
      requireEmail(request.email),
    );
    const { name, activeKeys: most } = TIER_TABLE[effectiveTier];
    if (request.scope === 'read' && activeKeys > most) {
      tell(`The account now has ${count(activeKeys, 'active key')}, more than the ${name} tier's ${most}.`);
    }
  });
}

function rotate(name: string | undefined, flags: WhichKey): Promise<void> {
  return withKeys(async (keys) => {
    const old = await activeKey(keys, name, flags);
    await print(`${(await keys.rotate(old)).key}\n`);
    tell(`${old.prefix}… of ${old.email} no longer works. ${KEEP_IT}`);
  });
}

function revoke(name: string | undefined, flags: WhichKey): Promise<void> {
  return withKeys(async (keys) => {
    const { prefix, email } = await keys.revoke(await activeKey(keys, name, flags));
    await print(`${prefix}… of ${email} is revoked.\n`);
  });
}

function list(flags: WhichKey): Promise<void> {
  return withKeys(async (keys) => {
    const found = await keys.list({ email: await emailOf(flags) });
    await printColumns(
      ['ID', 'PREFIX', 'EMAIL', 'SCOPE', 'STATE', 'CREATED', 'EXPIRES'],
      found.map((key) => [key.id, key.prefix, key.email, key.scope, key.state, key.createdAt, key.expiresAt]),
    );
  });
}

async function withKeys(work: (keys: ApiKeys) => Promise<void>): Promise<void> {
  const { ApiKeys } = await import('@trisage/intel/access');
  await withPlatform(({ database, clock }) => work(new ApiKeys(database, clock)));
}

async function emailOf({ email }: WhichKey): Promise<string | undefined> {
  const { requireEmail } = await import('@trisage/intel/access');
  return email === undefined ? undefined : requireEmail(email);
}

async function activeKey(keys: ApiKeys, name: string | undefined, flags: WhichKey): Promise<StoredKey> {
  if (name === undefined && flags.email === undefined) throw new Error('Name a key, or give --email.');
  const named =
    name === undefined
      ? {}
      : /^\d{1,9}$/.test(name)
        ? { id: Number(name) }
        : name.length > 12
          ? { key: name }
          : { prefix: name };
  const [key, ...others] = await keys.list({ ...named, email: await emailOf(flags), state: 'active' });
  if (!key) throw new Error('No active key matches. See `trisage keys list`.');
  if (others.length > 0)
    throw new Error(`${others.length + 1} active keys match. Name one by its id from \`trisage keys list\`.`);
  return key;
}
