import { Platform, Settings } from '@trisage/server/platform';
import { testDatabase } from '@trisage/testing';
import { saveRows } from './saved-rows';

it('puts back the rows and the sequences', async () => {
  const { env, drop } = await testDatabase();
  const platform = await Platform.open(new Settings(env));
  const query = (sql, values) => platform.database.query(sql, values);
  const add = (text) => query('INSERT INTO sample (text) VALUES ($1)', [text]);
  try {
    await query('CREATE TABLE sample (id integer GENERATED ALWAYS AS IDENTITY, text text)');
    await add(`'kept" \\ {,}`);
    const restoreRows = await saveRows(platform.database);
    await add('undone');
    await restoreRows();
    await add('later');
    expect(await query('SELECT * FROM sample ORDER BY id')).toEqual([
      { id: 1, text: `'kept" \\ {,}` },
      { id: 2, text: 'later' },
    ]);
  } finally {
    await platform.close().finally(drop);
  }
});
