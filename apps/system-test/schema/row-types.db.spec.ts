import { Platform, Settings } from '@trisage/server/platform';
import { testDatabase, WORKSPACE_ROOT } from '@trisage/testing';
import { join, relative } from 'node:path';
import { types } from 'pg';
import { getMetadataArgsStorage } from 'typeorm';
import ts from 'typescript';
import { nodesOf, productSources } from './fixtures/sources';
import { textsOf } from './fixtures/sql-texts';

// The compiler takes a row's type on trust. These tests compare each one with what the database would send.

const {
  BOOL,
  BYTEA,
  DATE,
  FLOAT4,
  FLOAT8,
  INT2,
  INT4,
  INT8,
  JSON: JSON_ID,
  JSONB,
  NUMERIC,
  TEXT,
  TIMESTAMPTZ,
  UUID,
  VARCHAR,
} = types.builtins;
const [NAME, INT4_ARRAY, TEXT_ARRAY, INT8_ARRAY] = [19, 1007, 1009, 1016];
const ARRIVES_AS = Object.entries({
  boolean: [BOOL],
  number: [INT2, INT4, INT8, FLOAT4, FLOAT8],
  string: [TEXT, VARCHAR, NAME, UUID, DATE, TIMESTAMPTZ, NUMERIC],
  Buffer: [BYTEA],
  'number[]': [INT4_ARRAY],
  'string[]': [TEXT_ARRAY, INT8_ARRAY],
  json: [JSON_ID, JSONB],
});

const SAMPLE = join(__dirname, 'fixtures', 'wrong-rows.ts');
const paths = [...productSources().keys()].map((path) => join(WORKSPACE_ROOT, path));
const { config } = ts.readConfigFile(join(WORKSPACE_ROOT, 'tsconfig.base.json'), ts.sys.readFile);
const program = ts.createProgram(
  [...paths, SAMPLE],
  ts.parseJsonConfigFileContent(config, ts.sys, WORKSPACE_ROOT).options,
);
const checker = program.getTypeChecker();
const nodesIn = (files) => files.flatMap((path) => [...nodesOf(program.getSourceFile(path))]);
let place, platform;

beforeAll(async () => {
  place = await testDatabase();
  platform = await Platform.open(new Settings(place.env));
});
afterAll(async () => {
  await platform.close();
  await place.drop();
});

/** The columns of a statement, which is not run. Null if it is not valid. */
async function columnsOf(text) {
  const client = await platform.database.pool.connect();
  let fields = [];
  return new Promise((resolve) =>
    client.query({
      submit(connection) {
        connection.parse({ text });
        connection.describe({ type: 'S' });
        connection.sync();
      },
      handleRowDescription: (message) => (fields = message.fields),
      handleReadyForQuery: () => resolve(fields),
      handleError: () => resolve(null),
    }),
  ).finally(() => client.release());
}

function kindsOf(type) {
  if (type.isUnion()) return [...new Set(type.types.flatMap(kindsOf))];
  if (checker.isArrayType(type)) return kindsOf(checker.getTypeArguments(type)[0]).map((kind) => `${kind}[]`);
  if (type.flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined | ts.TypeFlags.Unknown)) return [];
  return [
    type.symbol?.name === 'Buffer' ? 'Buffer' : checker.typeToString(checker.getBaseTypeOfLiteralType(type)),
  ];
}

function faultsOf(property, column) {
  if (!column) return property.flags & ts.SymbolFlags.Optional ? [] : [`${property.name} is not a column`];
  const [sent] = ARRIVES_AS.find(([, ids]) => ids.includes(column.dataTypeID)) ?? [
    `type ${column.dataTypeID}`,
  ];
  const kinds = kindsOf(checker.getTypeOfSymbol(property));
  return sent === 'json' || kinds.length === 0 || kinds.includes(sent)
    ? []
    : [`${property.name} arrives as ${sent}`];
}

async function checkQueries(files) {
  const result = { checked: 0, unchecked: [], faults: [] };
  for (const call of nodesIn(files).filter(ts.isCallExpression)) {
    const name = (call.expression.name ?? call.expression).text;
    if (name !== 'query' && name !== 'queryOne') continue;
    const answer = checker.getAwaitedType(checker.getTypeAtLocation(call));
    const row = name === 'query' ? answer.getNumberIndexType() : answer;
    if (!row || row.getProperties().length === 0) continue;
    const file = call.getSourceFile();
    const where = `${relative(WORKSPACE_ROOT, file.fileName)}:${file.getLineAndCharacterOfPosition(call.getStart()).line + 1}`;
    const { texts, isWhole } = textsOf(call.arguments[name === 'query' ? 0 : 1], checker);
    let columns = null;
    for (const text of texts) columns ??= await columnsOf(text);
    if (!columns) {
      if (isWhole) result.faults.push(`${where}: the database refuses it`);
      else result.unchecked.push(where);
      continue;
    }
    result.checked++;
    for (const property of row.getProperties())
      for (const fault of faultsOf(
        property,
        columns.findLast((column) => column.name === property.name),
      ))
        result.faults.push(`${where}: ${fault}`);
  }
  return result;
}

async function checkEntities(files) {
  const isEntity = (node) => ts.isClassDeclaration(node) && /^@Entity\(/.test(node.getText());
  const result = { checked: 0, faults: [] };
  for (const declaration of nodesIn(files).filter(isEntity)) {
    await import(declaration.getSourceFile().fileName);
    const { target } = getMetadataArgsStorage().tables.find(
      ({ target }) => target.name === declaration.name.text,
    );
    const { metadata } = platform.database.repository(target);
    const sent = await columnsOf(`SELECT * FROM ${metadata.tableName}`);
    const stored = await platform.database.query(
      `SELECT concat_ws(' ', attname, format_type(atttypid, NULL), CASE WHEN NOT attnotnull THEN 'null' END,
         (SELECT 'key' FROM pg_index WHERE indrelid = attrelid AND indisprimary AND attnum = ANY(indkey))) AS line
       FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`,
      [metadata.tableName],
    );
    const missing = new Set(stored.map(({ line }) => line));
    const faults = metadata.columns.flatMap((column) => {
      const type = metadata.dataSource.driver.normalizeType(column) + (column.isArray ? '[]' : '');
      const line = [column.databaseName, type, column.isNullable && 'null', column.isPrimary && 'key']
        .filter(Boolean)
        .join(' ');
      if (!missing.delete(line)) return `the table has no "${line}"`;
      const property = checker.getTypeAtLocation(declaration).getProperty(column.propertyName);
      if (
        checker.isTypeAssignableTo(checker.getNullType(), checker.getTypeOfSymbol(property)) !==
        column.isNullable
      )
        return `${property.name} and its column differ on null`;
      return faultsOf(
        property,
        sent.find(({ name }) => name === column.databaseName),
      );
    });
    faults.push(...[...missing].map((line) => `it has no "${line}"`));
    result.checked++;
    result.faults.push(...faults.map((fault) => `${target.name}: ${fault}`));
  }
  return result;
}

it('finds that every entity agrees with the migrated schema', async () => {
  const { checked, faults } = await checkEntities(paths);
  expect(faults).toEqual([]);
  expect(checked).toBe([...productSources().values()].join('').match(/^@Entity\(/gm).length);
});

it('finds that the row type of each query agrees with its columns', async () => {
  const { checked, unchecked, faults } = await checkQueries(paths);
  expect(faults).toEqual([]);
  // The rest are put together at run time.
  expect(checked / (checked + unchecked.length)).toBeGreaterThan(0.85);
});

it('finds each kind of fault in a sample', async () => {
  expect((await checkEntities([SAMPLE])).faults).toEqual([
    'WrongEntity: name arrives as string',
    'WrongEntity: startedAt and its column differ on null',
    'WrongEntity: the table has no "finished_at timestamp with time zone"',
    'WrongEntity: the table has no "changed text null"',
    ...['finished_at timestamp with time zone', 'progress text', 'changed integer', 'error text'].map(
      (column) => `WrongEntity: it has no "${column} null"`,
    ),
  ]);
  expect((await checkQueries([SAMPLE])).faults.map((fault) => fault.split(': ')[1])).toEqual([
    'total arrives as string',
    'startedAt is not a column',
    'the database refuses it',
  ]);
});
