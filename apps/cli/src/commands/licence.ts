import type { Day } from '@trisage/cve-model';
import { Clock } from '@trisage/server/platform';
import type { Command } from 'commander';
import { readFile, writeFile } from 'node:fs/promises';
import { day } from '../arguments';
import { describeFileError } from '../file-errors';
import { print, tell } from '../output/terminal';
import { withPlatform } from '@trisage/server/bootstrap';
import { tierOf } from './accounts';

export function addLicence(program: Command): void {
  const licence = program.command('licence').description('grant tiers by signed licences');
  licence
    .command('keygen')
    .description('write a signing key, and print its public key')
    .requiredOption('--out <file>', 'a new file for the signing key')
    .action(keygen);
  licence
    .command('issue')
    .description('print a signed licence')
    .requiredOption('--key <file>', 'the signing key')
    .requiredOption('--email <address>', 'whom it is for')
    .requiredOption('--tier <tier>', 'community, developer, pro, scale or enterprise')
    .requiredOption('--expires <day>', 'its last day, in UTC', day)
    .action(issue);
  licence
    .command('apply')
    .description('apply a licence, even before its account exists')
    .argument('<licence>', 'as `licence issue` printed it')
    .action(apply);
}

async function keygen({ out }: { out: string }): Promise<void> {
  const { privateKey, publicKey } = (await import('@trisage/intel/accounts')).makeLicenceKeys();
  await writeFile(out, privateKey, { flag: 'wx', mode: 0o600 }).catch((error: NodeJS.ErrnoException) => {
    throw new Error(
      `${out}: ${error.code === 'EEXIST' ? 'it exists, and a signing key is never replaced' : describeFileError(error)}`,
    );
  });
  await print(`${publicKey}\n`);
  tell(`Set TRISAGE_LICENCE_PUBLIC_KEY to this public key. Keep ${out} secret: the server does not need it.`);
}

async function issue({
  key,
  email,
  tier,
  expires,
}: {
  key: string;
  email: string;
  tier: string;
  expires: Day;
}): Promise<void> {
  const { requireEmail } = await import('@trisage/intel/access');
  const { signLicence } = await import('@trisage/intel/accounts');
  const privateKey = await readFile(key, 'utf8').catch((error: unknown) => {
    throw new Error(`${key}: ${describeFileError(error)}`);
  });
  await print(
    `${signLicence({ email: requireEmail(email), tier: await tierOf(tier), expires }, privateKey)}\n`,
  );
  if (expires < new Clock().today()) tell('It has expired already.');
}

async function apply(text: string): Promise<void> {
  const { Accounts } = await import('@trisage/intel/access');
  const { Licences } = await import('@trisage/intel/accounts');
  const { email, tier, expires, inForce } = await withPlatform((platform) =>
    new Licences(platform, new Accounts(platform.database, platform.clock)).apply(text),
  );
  await print(`${email} is licensed for ${tier} through ${expires}.\n`);
  if (!inForce) tell('It takes effect once the address is verified, by signing up or by a password reset.');
}
