import type { Database, Queryable, Sql } from '@trisage/server/platform';
import { readInstall } from '../install';
import { COMMAND_LINE, LOCAL_USER, OWNER, SYSTEM } from './caller';

const RESERVED_NAMES = [LOCAL_USER, OWNER, COMMAND_LINE, SYSTEM].map(({ name }) => name);

/** Users and tokens change one at a time, so that no name is given twice and no token outlives a disabling. */
export function changeAccess<T>(database: Database, work: (sql: Queryable) => Promise<T>): Promise<T> {
  return database.transaction(async (sql) => {
    await readInstall(sql, { forUpdate: true });
    return work(sql);
  });
}

/** The audit log knows users and tokens by name alone. Null if the name is free. */
export async function whyNameIsTaken(sql: Sql, name: string): Promise<string | null> {
  if (RESERVED_NAMES.includes(name.toLowerCase())) return `The audit log uses the name "${name}" itself.`;
  const [holder] = await sql.query<{ isUser: boolean }>(
    `SELECT true AS "isUser" FROM local_user WHERE lower(name) = lower($1)
     UNION ALL SELECT false FROM local_token WHERE lower(name) = lower($1) AND revoked_at IS NULL`,
    [name],
  );
  if (!holder) return null;
  return holder.isUser
    ? `A user named "${name}" exists. Choose another name.`
    : `A token named "${name}" exists. Revoke it, or choose another name.`;
}
