import type { Sql } from './sql';

const TYPE_IDS = {
  boolean: 16,
  bytea: 17,
  bigint: 20,
  integer: 23,
  text: 25,
  json: 25,
  float8: 701,
} as const;

/** `json` takes any value and sends its JSON text; `date` and `timestamptz` take ISO text. */
export type ColumnType = keyof typeof TYPE_IDS | 'date' | 'timestamptz' | 'text[]' | 'integer[]';

/** A table's columns, each with its type and how to get it from a row. */
export type Columns<Row> = Readonly<
  Record<string, readonly [type: ColumnType, valueOf: (row: Row) => unknown]>
>;

const CASTS: Partial<Record<ColumnType, string>> = {
  date: '::date',
  timestamptz: '::timestamptz',
  'text[]': '::text[]',
  'integer[]': '::integer[]',
};

/**
 * Any number of rows as one SELECT, to use inside a statement. Columns travel as binary arrays,
 * which spares both sides the escaping of large texts.
 */
export function rowsAsSelect<Row>(
  columns: Columns<Row>,
  rows: readonly Row[],
  firstPlaceholder = 1,
): { select: string; values: Buffer[] } {
  const entries = Object.entries(columns);
  const outputs = entries.map(([name, [type]]) => `${name}${CASTS[type] ?? ''} AS ${name}`);
  const inputs = entries.map(([, [type]], index) => `$${index + firstPlaceholder}::${wireType(type)}[]`);
  return {
    select: `SELECT ${outputs.join(', ')} FROM unnest(${inputs.join(', ')}) AS given (${Object.keys(columns).join(', ')})`,
    values: entries.map(([, [type, valueOf]]) => binaryArray(type, rows.map(valueOf))),
  };
}

/** With `key`, a row that exists already is overwritten. */
export async function insertRows<Row>(
  sql: Sql,
  table: string,
  columns: Columns<Row>,
  rows: readonly Row[],
  key?: string,
): Promise<void> {
  if (rows.length === 0) return;
  const names = Object.keys(columns);
  const { select, values } = rowsAsSelect(columns, rows);
  const updates = names.filter((name) => name !== key).map((name) => `${name} = excluded.${name}`);
  const action = updates.length > 0 ? `UPDATE SET ${updates.join(', ')}` : 'NOTHING';
  const onConflict = key ? `ON CONFLICT (${key}) DO ${action}` : '';
  await sql.query(`INSERT INTO ${table} (${names.join(', ')}) ${select} ${onConflict}`, values);
}

function wireType(type: ColumnType): keyof typeof TYPE_IDS {
  return type === 'json' || type in CASTS ? 'text' : (type as keyof typeof TYPE_IDS);
}

const FIXED_SIZES: Partial<Record<ColumnType, number>> = { boolean: 1, integer: 4, bigint: 8, float8: 8 };
const HEADER_BYTES = 20;

function binaryArray(type: ColumnType, given: unknown[]): Buffer {
  const values = given.map((value) => (value == null ? null : toWireValue(type, value)));
  const sizes = values.map((value) =>
    value === null ? 0 : (FIXED_SIZES[type] ?? Buffer.byteLength(value as string | Buffer)),
  );
  const bytes = Buffer.allocUnsafe(sizes.reduce((sum, size) => sum + 4 + size, HEADER_BYTES));
  // One dimension, may hold nulls, the element type, the length, and the first index.
  [1, 1, TYPE_IDS[wireType(type)], values.length, 1].forEach((word, at) => bytes.writeInt32BE(word, at * 4));

  let offset = HEADER_BYTES;
  values.forEach((value, index) => {
    const size = sizes[index] ?? 0;
    offset = bytes.writeInt32BE(value === null ? -1 : size, offset);
    if (value === null) return;
    if (type === 'boolean') bytes.writeUInt8(value ? 1 : 0, offset);
    else if (type === 'integer') bytes.writeInt32BE(value as number, offset);
    else if (type === 'bigint') bytes.writeBigInt64BE(BigInt(value as number), offset);
    else if (type === 'float8') bytes.writeDoubleBE(value as number, offset);
    else if (type === 'bytea') bytes.set(value as Buffer, offset);
    else bytes.write(value as string, offset);
    offset += size;
  });
  return bytes;
}

function toWireValue(type: ColumnType, value: unknown): unknown {
  if (type === 'json') return JSON.stringify(value);
  if (type === 'text[]' || type === 'integer[]') {
    if ((value as unknown[]).length === 0) return '{}';
    const quoted = (value as unknown[]).map((item) =>
      item == null ? 'NULL' : `"${String(item).replace(/["\\]/g, '\\$&')}"`,
    );
    return withoutNul(`{${quoted.join(',')}}`);
  }
  return typeof value === 'string' ? withoutNul(value) : value;
}

/** PostgreSQL refuses the NUL character in text. */
function withoutNul(text: string): string {
  return text.includes('\0') ? text.replaceAll('\0', '') : text;
}
