import type { Queryable } from '@trisage/server/platform';
import { IsNull } from 'typeorm';
import { AccountEntity } from './entities';

export interface Credentials {
  accountId: number;
  passwordHash: string;
}

export async function credentialsOf(database: Queryable, email: string): Promise<Credentials | null> {
  const account = await database
    .repository(AccountEntity)
    .findOne({ where: { email }, select: { id: true, passwordHash: true } });
  return account?.passwordHash ? { accountId: account.id, passwordHash: account.passwordHash } : null;
}

/** Keeps the password from changing until the transaction ends. False if it has changed already. */
export async function lockPassword(
  transaction: Queryable,
  { accountId: id, passwordHash }: Credentials,
): Promise<boolean> {
  const lock = { mode: 'pessimistic_read' } as const;
  return (
    (await transaction.repository(AccountEntity).findOne({ where: { id, passwordHash }, lock })) !== null
  );
}

/** Also verifies the address. Gives the account's id, if there is an account. */
export async function setPassword(
  transaction: Queryable,
  email: string,
  passwordHash: string,
  now: string,
): Promise<number | undefined> {
  const accounts = transaction.repository(AccountEntity);
  await accounts.update({ email }, { passwordHash });
  await accounts.update({ email, verifiedAt: IsNull() }, { verifiedAt: now });
  return (await accounts.findOneBy({ email }))?.id;
}
