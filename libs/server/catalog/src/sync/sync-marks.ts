import type { Sql } from '@trisage/server/platform';

/** The ids given to actors so far, so that each keeps its own. */
export const ACTOR_IDS = 'actors.ids';
export const ACTORS_BUILT_FROM = 'actors.builtFrom';

export async function readMark(sql: Sql, name: string): Promise<string | null> {
  const [mark] = await sql.query<{ value: string }>('SELECT value FROM sync_mark WHERE name = $1', [name]);
  return mark?.value ?? null;
}

export async function readJsonMark<Value>(sql: Sql, name: string): Promise<Value | null> {
  return JSON.parse((await readMark(sql, name)) ?? 'null') as Value | null;
}

export async function setMark(sql: Sql, name: string, value: string): Promise<void> {
  await sql.query('INSERT INTO sync_mark VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2', [
    name,
    value,
  ]);
}
