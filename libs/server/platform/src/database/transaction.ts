import type { Pool } from 'pg';
import type { Sql } from './sql';

/** Runs `work` between `begin` and COMMIT on a connection of its own. It resolves only if that committed. */
export async function runTransaction<T>(
  pool: Pool,
  begin: string,
  work: (sql: Sql) => Promise<T>,
): Promise<T> {
  const client = await pool.connect();
  let broken = false;
  let open = true;
  // The pool does not listen to a client that it has lent, and an unheard error ends the process.
  const markBroken = (): void => void (broken = true);
  client.on('error', markBroken);

  const query = async <Row>(text: string, values: readonly unknown[] = []): Promise<Row[]> => {
    // By then the connection may be inside someone else's transaction.
    if (!open) throw new Error('The transaction has ended.');
    return (await client.query(text, [...values])).rows as Row[];
  };

  try {
    await client.query(begin);
    const result = await work({ query }).finally(() => (open = false));
    // After a failed statement, PostgreSQL answers COMMIT by rolling back, with no error.
    const { command } = await client.query('COMMIT');
    if (command !== 'COMMIT')
      throw new Error('The transaction was rolled back, because a statement in it failed.');
    return result;
  } catch (error) {
    await client.query('ROLLBACK').catch(markBroken);
    throw error;
  } finally {
    client.off('error', markBroken).release(broken);
  }
}
