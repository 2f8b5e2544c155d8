import { isIP } from 'node:net';
import { distinct, getOrCreate, memoize } from '@trisage/collections';
import {
  asArray,
  asObject,
  asText,
  checkLimit,
  findCsvHeader,
  InputError,
  type JsonObject,
  normalName,
  parseJson,
  plainName,
  readCsv,
  readJson,
} from '@trisage/text-streams';
import { type AssetContext, CONTEXT_FIELDS, parseContext } from '@trisage/tris-scoring';
import { parseCidr } from './owner-rules';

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

const columnOf = memoize((name: string) => plainName(name));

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
      .filter((key) => !WRAPPERS.includes(plainName(key))),
  );
}

/** A bad value refuses the whole file, naming its line. */
export async function readInventory(head: string, text: AsyncIterable<string>): Promise<Inventory> {
  const entries: InventoryEntry[] = [];
  const unused = new Set<string>();
  for await (const { place, values } of isJson(head) ? jsonRows(text) : csvRows(text)) {
    for (const [name] of values) if (name !== '' && !KNOWN_COLUMNS.has(columnOf(name))) unused.add(name);
    checkLimit('assets', entries.push(toEntry(byColumn(values), place)), place);
  }
  const warning = `These columns were not used: ${[...unused].slice(0, 20).join(', ')}.`;
  if (entries.length === 0) return { entries, warnings: ['The inventory lists no assets.'] };
  return { entries, warnings: unused.size > 0 ? [warning] : [] };
}

interface Row {
  place: string;
  values: [name: string, value: unknown][];
}

async function* csvRows(text: AsyncIterable<string>): AsyncGenerator<Row> {
  let named: [index: number, name: string][] | undefined;
  for await (const rows of readCsv(text, { isHeader })) {
    for (const { line, cells, header } of rows) {
      named ??= [...header.entries()].filter(([, name]) => name !== '');
      if (cells.slice(header.length).some((cell) => cell.trim() !== '')) {
        throw new InputError(
          'the row has more cells than the header; put quotes around a cell that holds a list',
          `line ${line}`,
        );
      }
      // A ruler or a code fence is not a host.
      if (!cells.some((cell) => /[\p{L}\p{N}]/u.test(cell))) continue;
      yield { place: `line ${line}`, values: named.map(([index, name]) => [name, cells[index]]) };
    }
  }
}

async function* jsonRows(text: AsyncIterable<string>): AsyncGenerator<Row> {
  const open = (path: readonly unknown[], kind: string): boolean => path.length === 0 && kind === 'array';
  for await (const items of readJson(text, { open })) {
    for (const { value, line } of items) {
      const values = Object.entries(asObject(value) ?? {});
      const wrapped = values.find(
        ([name, list]) => WRAPPERS.includes(plainName(name)) && Array.isArray(list),
      );
      if (!wrapped) yield { place: `line ${line}`, values };
      // Only the wrapper's line is known.
      for (const [index, entry] of asArray(wrapped?.[1]).entries())
        yield { place: `entry ${index + 1}`, values: Object.entries(asObject(entry) ?? {}) };
    }
  }
}

/** Columns of one name add up if they hold lists. Otherwise the first that is filled counts. */
function byColumn(values: Row['values']): Map<string, unknown> {
  const columns = new Map<string, unknown>();
  for (const [name, value] of values) {
    if (value == null || (typeof value === 'string' && asName(value) === null)) continue;
    const column = columnOf(name);
    if (TAG_COLUMNS.includes(column) || ADDRESS_COLUMNS.includes(column)) {
      const list = getOrCreate(columns, column, () => []) as unknown[];
      for (const item of asArray(value)) list.push(item);
    } else if (!columns.has(column)) columns.set(column, value);
  }
  return columns;
}

function toEntry(values: Map<string, unknown>, place: string): InventoryEntry {
  const first = (columns: string[]): unknown => {
    const column = columns.find((name) => values.has(name));
    const value = values.get(column ?? '');
    const isList = columns === TAG_COLUMNS || columns === ADDRESS_COLUMNS;
    if ((isList ? asArray(value) : [value]).some((part) => typeof part === 'object' && part !== null))
      throw new InputError(`the ${column} must be text`, place);
    return value;
  };
  const addresses = splitList(first(ADDRESS_COLUMNS), /[\s,;|]+/);
  checkLimit('assetNames', addresses.length, place);
  const invalid = addresses.find((address) => !isIP(address));
  if (invalid) throw new InputError(`"${invalid.slice(0, 60)}" is not an IP address`, place);
  const name = asName(first(NAME_COLUMNS)) ?? addresses[0];
  if (!name) throw new InputError('the entry names no host', place);
  if (name.includes('/') && parseCidr(name))
    throw new InputError(`${name} is a range, not a host; an owner rule can cover it`, place);

  const owner = asName(first(OWNER_COLUMNS));
  const tags = first(TAG_COLUMNS) === undefined ? null : splitTags(first(TAG_COLUMNS));
  checkLimit('assetTags', tags?.length ?? 0, place);
  if ([name, owner ?? '', ...(tags ?? [])].some((value) => value.length > LONGEST_TEXT)) {
    throw new InputError(`a name, owner or tag is longer than ${LONGEST_TEXT} characters`, place);
  }
  const flat = [...CONTEXT_COLUMNS].flatMap(([column, field]) =>
    values.has(column) ? [[field, values.get(column)] as const] : [],
  );
  const nested = Object.entries(nestedContext(values.get('context'), place)).map(
    ([field, value]) => [CONTEXT_COLUMNS.get(plainName(field)) ?? field, value] as const,
  );
  const parsed = parseContext(Object.fromEntries([...flat, ...nested]));
  if (!parsed.ok) throw new InputError(parsed.detail, place);
  return { name, addresses, owner, tags, context: parsed.context };
}

/** An object, its JSON in a cell, or `internet_facing=yes; asset_criticality=high`. */
function nestedContext(value: unknown, place: string): JsonObject {
  if (Array.isArray(value)) throw new InputError('the context must be an object, not a list', place);
  const text = asText(value);
  if (text === null) return asObject(value) ?? {};
  if (!text.startsWith('{')) {
    const pairs = splitList(text, /[,;|]/).map((pair) => pair.split(/[=:]/));
    return Object.fromEntries(
      pairs.map(([field = '', given = 'true']) => [field.trim().toLowerCase(), given]),
    );
  }
  const context = asObject(parseJson(text));
  if (!context) throw new InputError('the context cell is not valid JSON', place);
  return context;
}

/** Tags are kept in lower case, so that `PCI` and `pci` are one. */
export function splitTags(value: unknown): string[] {
  return distinct(splitList(value, /[,;|\n]/).map((tag) => tag.toLowerCase()));
}

function asName(value: unknown): string | null {
  return normalName(asText(value) ?? '') || null;
}

function splitList(value: unknown, separator: RegExp): string[] {
  return asArray(value).flatMap((part) =>
    (asText(part) ?? '').split(separator).flatMap((item) => asName(item) ?? []),
  );
}
