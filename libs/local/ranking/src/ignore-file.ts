import { groupBy } from '@trisage/collections';
import { type Day, isDay } from '@trisage/cve-model';
import { fileLocation } from '@trisage/scanner-parsers';
import { asObject, decodeText, InputError, quoted } from '@trisage/text-streams';

const MOST_BYTES = 1_000_000;
const REQUIRED = ['id', 'reason', 'expires'] as const;
const FIELDS: readonly string[] = [...REQUIRED, 'package', 'path'];

export interface IgnoreEntry {
  /** A CVE, an advisory or a scanner's rule. */
  id: string;
  reason: string;
  /** The last day on which it holds. */
  expires: Day;
  package?: string;
  /** A file or a folder. */
  path?: string;
}

export async function readIgnoreFile(bytes: AsyncIterable<Uint8Array>): Promise<IgnoreEntry[]> {
  let text = '';
  for await (const piece of decodeText(bytes, { maxBytes: MOST_BYTES })) text += piece;
  const { FAILSAFE_SCHEMA, loadAll } = await import('js-yaml');
  // In this schema every value is text, so a rule such as 010 or a day stays as it was written.
  const documents = loadAll(text, { schema: FAILSAFE_SCHEMA }).filter(Boolean);
  if (!documents.every(Array.isArray)) throw new InputError('it must be a list, with "- " before each entry');
  return (documents.flat() as unknown[]).map(entryOf);
}

function entryOf(item: unknown, index: number): IgnoreEntry {
  const fault = (cause: string): InputError => new InputError(cause, `entry ${index + 1}`);
  const given = asObject(item);
  if (!given) throw fault(`an entry needs ${REQUIRED.join(', ')}`);
  for (const [field, value] of Object.entries(given)) {
    if (!FIELDS.includes(field)) throw fault(`${quoted(field)} is none of ${FIELDS.join(', ')}`);
    if (typeof value !== 'string' || value.trim() === '') throw fault(`${field} must be some text`);
  }
  const missing = REQUIRED.find((field) => !(field in given));
  if (missing) throw fault(`${missing} is missing`);
  const trimmed = Object.entries(given).map(([field, value]) => [field, String(value).trim()]);
  const entry = Object.fromEntries(trimmed) as IgnoreEntry;
  if (!isDay(entry.expires)) throw fault('expires must be a day, as YYYY-MM-DD');
  return entry;
}

export interface IgnoreSubject {
  /** Its rule and its advisory's other ids. */
  names: readonly string[];
  cveIds: readonly string[];
  packageName: string | null;
  files(): readonly string[];
}

export class IgnoreList {
  private readonly byId: Map<string, IgnoreEntry[]>;
  /** How many findings it has left out. */
  ignored = 0;
  private readonly used = new Set<IgnoreEntry>();

  constructor(
    private readonly entries: readonly IgnoreEntry[],
    private readonly today: Day,
  ) {
    const current = entries.filter(({ expires }) => expires >= today);
    this.byId = groupBy(current, ({ id }) => id.toUpperCase());
  }

  /** A finding of several CVEs is covered by its rule, or by all of them. */
  leavesOut({ names, cveIds, packageName, files }: IgnoreSubject): boolean {
    if (this.byId.size === 0) return false;
    const isInScope = ({ package: name, path }: IgnoreEntry): boolean =>
      (!name || name.toLowerCase() === packageName?.toLowerCase()) &&
      (!path || (files().length > 0 && files().every((file) => isUnder(path, file))));
    const entryFor = (id: string): IgnoreEntry | undefined =>
      this.byId.get(id.toUpperCase())?.find(isInScope);
    const byName = names.filter((name) => !cveIds.includes(name)).flatMap((name) => entryFor(name) ?? []);
    const byCve = cveIds.flatMap((id) => entryFor(id) ?? []);
    const covering = byCve.length === cveIds.length ? [...byName, ...byCve] : byName;
    for (const entry of covering) this.used.add(entry);
    if (covering.length > 0) this.ignored++;
    return covering.length > 0;
  }

  applied(): IgnoreEntry[] {
    return [...this.used];
  }

  /** The entries that have left nothing out. */
  unused(): (IgnoreEntry & { isExpired: boolean })[] {
    return this.entries
      .filter((entry) => !this.used.has(entry))
      .map((entry) => ({ ...entry, isExpired: entry.expires < this.today }));
  }
}

function isUnder(path: string, file: string): boolean {
  const folder = fileLocation(`${path}/`).replace(/\/+$/, '');
  return folder === '' || file === folder || file.startsWith(`${folder}/`);
}
