import type { Queryable } from '@trisage/server/platform';
import { InstallEntity } from './entities';

export type StoredPreferences = Pick<InstallEntity, 'preferences' | 'sealedAiKey'>;

export function readInstall(database: Queryable, { forUpdate = false } = {}): Promise<InstallEntity> {
  const lock = forUpdate ? ({ mode: 'pessimistic_write' } as const) : undefined;
  return database.repository(InstallEntity).findOneOrFail({ where: { onlyRow: true }, lock });
}

export async function updateInstall(transaction: Queryable, changes: Partial<InstallEntity>): Promise<void> {
  await transaction.repository(InstallEntity).updateAll(changes);
}

// Other libraries get the preferences, but neither the mode nor the token.
export const readPreferences: (...given: Parameters<typeof readInstall>) => Promise<StoredPreferences> =
  readInstall;
export const savePreferences: (transaction: Queryable, changes: StoredPreferences) => Promise<void> =
  updateInstall;
