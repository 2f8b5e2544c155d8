import { distinct } from '@trisage/collections';
import {
  asArray,
  asObject,
  asText,
  findCsvHeader,
  InputError,
  plainName,
  readCsv,
  readJson,
} from '@trisage/text-streams';
import { type AssetContext, CONTEXT_FIELDS, parseContext } from '@trisage/tris-scoring';
import { isIP } from 'node:net';

/** One line of an inventory. What it leaves empty stays as it is. */
export interface InventoryEntry {
  name: string;
  addresses: string[];
  owner: string | null;
  tags: string[] | null;
  context: AssetContext;
}

export interface Inventory {
  entries: InventoryEntry[];
  warnings: string[];
}

const LONGEST_TEXT = 300;
const NAME_COLUMNS = ['host', 'hostname', 'fqdn', 'dnsname', 'asset', 'assetname', 'name'];
const ADDRESS_COLUMNS = ['ip', 'ipaddress', 'address', 'addresses'];
const OWNER_COLUMNS = ['owner', 'team'];
const TAG_COLUMNS = ['tags', 'tag'];
const CONTEXT_COLUMNS = new Map([
  ...Object.keys(CONTEXT_FIELDS).map((field) => [plainName(field), field] as const),
  ['criticality', 'asset_criticality'],
]);
const SETTING_COLUMNS = [...OWNER_COLUMNS, ...TAG_COLUMNS, 'context', ...CONTEXT_COLUMNS.keys()];
const KNOWN_COLUMNS = new Set([...NAME_COLUMNS, ...ADDRESS_COLUMNS, ...SETTING_COLUMNS]);
const WRAPPERS = ['assets', 'hosts', 'inventory'];

/** A name alone is not enough, or any scanner's unknown export would pass for an inventory. */
function isHeader(cells: string[]): boolean {
  const names = cells.map(plainName).filter((name) => name !== '');
  const hasAny = (wanted: string[]): boolean => names.some((name) => wanted.includes(name));
  return (
    hasAny([...NAME_COLUMNS, ...ADDRESS_COLUMNS]) &&
    (hasAny(SETTING_COLUMNS) || names.every((name) => KNOWN_COLUMNS.has(name)))
  );
}

function isJson(head: string): boolean {
  return /^\s*[[{]/.test(head);
}

export function looksLikeInventory(head: string): boolean {
  if (!isJson(head)) return !head.trimStart().startsWith('<') && findCsvHeader(head, isHeader) !== null;
  return isHeader(
    [...head.matchAll(/"([\w -]{1,40})"\s*:/g)]
      .map(([, key = '']) => key)
      .filter((key) => !WRAPPERS.includes(key)),
  );
}

/** A bad value refuses the whole file, naming its line. */
export async function readInventory(head: string, text: AsyncIterable<string>): Promise<Inventory> {
  const entries: InventoryEntry[] = [];
  const unused = new Set<string>();
  for await (const { line, values } of isJson(head) ? jsonRows(text) : csvRows(text)) {
    for (const [name] of values) if (name !== '' && !KNOWN_COLUMNS.has(plainName(name))) unused.add(name);
    entries.push(toEntry(new Map(values.map(([name, value]) => [plainName(name), value])), `line ${line}`));
  }
  const warning = `These columns were not used: ${[...unused].slice(0, 20).join(', ')}.`;
  return { entries, warnings: unused.size > 0 ? [warning] : [] };
}

interface Row {
  line: number;
  values: [name: string, value: unknown][];
}

async function* csvRows(text: AsyncIterable<string>): AsyncGenerator<Row> {
  for await (const rows of readCsv(text, { isHeader })) {
    for (const { line, cells, header } of rows) {
      if (cells.slice(header.length).some((cell) => cell.trim() !== '')) {
        throw new InputError(
          'the row has more cells than the header; put quotes around a cell that holds a list',
          `line ${line}`,
        );
      }
      yield { line, values: header.map((name, index) => [name, cells[index]]) };
    }
  }
}

async function* jsonRows(text: AsyncIterable<string>): AsyncGenerator<Row> {
  const open = (path: readonly unknown[], kind: string): boolean => path.length === 0 && kind === 'array';
  for await (const items of readJson(text, { open })) {
    for (const { value, line } of items) {
      const wrapped = WRAPPERS.map((name) => asObject(value)?.[name]).find(Array.isArray);
      for (const entry of asArray(wrapped ?? value))
        yield { line, values: Object.entries(asObject(entry) ?? {}) };
    }
  }
}

function toEntry(values: Map<string, unknown>, place: string): InventoryEntry {
  const first = (columns: string[]): unknown =>
    columns.map((column) => values.get(column)).find((value) => Array.isArray(value) || asText(value));
  const addresses = splitList(first(ADDRESS_COLUMNS), /[\s,;|]+/);
  const odd = addresses.find((address) => !isIP(address));
  if (odd) throw new InputError(`"${odd.slice(0, 60)}" is not an IP address`, place);
  const name = asText(first(NAME_COLUMNS)) ?? addresses[0];
  if (!name) throw new InputError('the entry names no host', place);

  const owner = asText(first(OWNER_COLUMNS));
  const tags = first(TAG_COLUMNS) === undefined ? null : splitTags(first(TAG_COLUMNS));
  if ([name, owner ?? '', ...(tags ?? [])].some((value) => value.length > LONGEST_TEXT)) {
    throw new InputError(`a name, owner or tag is longer than ${LONGEST_TEXT} characters`, place);
  }
  const flat = [...CONTEXT_COLUMNS].flatMap(([column, field]) =>
    values.has(column) ? [[field, values.get(column)] as const] : [],
  );
  const parsed = parseContext({
    ...Object.fromEntries(flat),
    ...nestedContext(values.get('context'), place),
  });
  if (!parsed.ok) throw new InputError(parsed.detail, place);
  return { name, addresses, owner, tags, context: parsed.context };
}

/** An object, its JSON in a cell, or `internet_facing=yes; asset_criticality=high`. */
function nestedContext(value: unknown, place: string): Record<string, unknown> {
  const text = asText(value);
  if (text === null) return asObject(value) ?? {};
  if (!text.startsWith('{')) {
    const pairs = splitList(text, /[,;|]/).map((pair) => pair.split(/[=:]/));
    return Object.fromEntries(
      pairs.map(([field = '', given = 'true']) => [field.trim().toLowerCase(), given]),
    );
  }
  try {
    return asObject(JSON.parse(text)) ?? {};
  } catch {
    throw new InputError('the context cell is not valid JSON', place);
  }
}

/** Tags are kept in lower case, so that `PCI` and `pci` are one. */
export function splitTags(value: unknown): string[] {
  return distinct(splitList(value, /[,;|\n]/).map((tag) => tag.toLowerCase()));
}

function splitList(value: unknown, separator: RegExp): string[] {
  return asArray(value).flatMap((part) =>
    (asText(part) ?? '').split(separator).flatMap((item) => item.trim() || []),
  );
}
