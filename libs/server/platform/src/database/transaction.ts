import type { Pool, QueryResult } from 'pg';
import type { DataSource, QueryRunner } from 'typeorm';
import type { Queryable } from './sql';

/** Runs `work` between `begin` and COMMIT on a connection of its own. It resolves only if that committed. */
export async function runTransaction<T>(
  source: DataSource,
  pool: Pool,
  begin: string,
  work: (transaction: Queryable) => Promise<T>,
): Promise<T> {
  const client = await pool.connect();
  let broken = false;
  let open = true;
  // The pool does not listen to a client that it has lent, and an unheard error ends the process.
  const markBroken = (): void => void (broken = true);
  client.on('error', markBroken);

  const send = async (text: string, values: readonly unknown[] = []): Promise<QueryResult> => {
    // By then the connection may be inside someone else's transaction.
    if (!open) throw new Error('The transaction has ended.');
    return client.query(text, [...values]);
  };
  let runner: QueryRunner | undefined;
  const transaction: Queryable = {
    query: async <Row>(text: string, values?: readonly unknown[]) => (await send(text, values)).rows as Row[],
    repository(entity) {
      // TypeORM's own transactions report a COMMIT that rolled back as a success, so it is lent this one.
      const lent = { isTransactionActive: true, connect: async () => ({ query: send }) };
      runner ??= Object.assign(source.createQueryRunner(), lent);
      return runner.manager.getRepository(entity);
    },
  };

  try {
    await client.query(begin);
    const result = await work(transaction).finally(() => (open = false));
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
