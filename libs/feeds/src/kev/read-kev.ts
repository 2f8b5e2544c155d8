import type { Day, KevEntry } from '@trisage/cve-model';
import {
  asInstant,
  asNumber,
  asObject,
  InputError,
  type JsonPath,
  peekText,
  readJson,
} from '@trisage/text-streams';
import { forEachCsvRow, hasColumns } from '../files/csv-rows';
import { dayInName, parseDay } from '../files/days';
import { startsAsJson, textOf } from '../files/feed-text';
import { isCsvWith, isJsonWith } from '../files/head';
import { namingFailures } from '../files/read-failure';
import { OddRecord, Tally } from '../files/tally';
import type { FeedFile, KevSnapshot, OnSkip } from '../types';
import { type KevFields, toKevEntry } from './kev-entry';

type AddEntry = (fields: KevFields, place: string) => void;

interface Release {
  day: Day | null;
  releasedAt: string | null;
}

const OPENING_CHARS = 256;

export function isKev(head: string): boolean {
  return (
    isJsonWith(head, /"vulnerabilities"\s*:\s*\[/, /"(catalogVersion|cveID)"\s*:\s*"/) ||
    isCsvWith(head, /date.?added/i, isKevHeader)
  );
}

/** Reads CISA's catalog of Known Exploited Vulnerabilities, as JSON or CSV. */
export function readKev(file: FeedFile, onSkip: OnSkip): Promise<KevSnapshot> {
  return namingFailures(file.name, async () => {
    const tally = new Tally(file.name, onSkip);
    const byId = new Map<string, KevEntry>();
    const add: AddEntry = (fields, place) =>
      tally.take(place, () => {
        const entry = toKevEntry(fields, (reason) => tally.skip(place, reason));
        if (byId.has(entry.id)) throw new OddRecord(`${entry.id} is listed twice`);
        return byId.set(entry.id, entry);
      });

    const { head, text } = await peekText(textOf(file), OPENING_CHARS);
    const release = startsAsJson(head) ? await readKevJson(text, add) : await readKevCsv(text, tally, add);
    tally.assertSomeUsed('KEV entry');

    const entries = [...byId.values()];
    const lastAdded = entries.map(({ dateAdded }) => dateAdded).reduce((a, b) => (a > b ? a : b));
    return { day: release.day ?? dayInName(file.name) ?? lastAdded, releasedAt: release.releasedAt, entries };
  });
}

function isKevHeader(cells: string[]): boolean {
  return hasColumns(cells, ['cveID', 'vendorProject', 'dateAdded']);
}

async function readKevCsv(text: AsyncIterable<string>, tally: Tally, add: AddEntry): Promise<Release> {
  await forEachCsvRow(text, isKevHeader, tally, (row, place) => add((name) => row.get(name), place));
  return { day: null, releasedAt: null };
}

async function readKevJson(text: AsyncIterable<string>, add: AddEntry): Promise<Release> {
  const open = (path: JsonPath): boolean => path.length === 0 || path.join() === 'vulnerabilities';
  const header = new Map<unknown, unknown>();
  let found = 0;
  for await (const items of readJson(text, { open })) {
    for (const { path, value, line } of items) {
      if (path.length === 1) header.set(path[0], value);
      else add((name) => asObject(value)?.[name], `line ${line}, entry ${++found}`);
    }
  }

  const count = asNumber(header.get('count')) ?? found;
  if (count !== found) throw new InputError(`"count" says ${count}, but "vulnerabilities" holds ${found}`);
  const releasedAt = asInstant(header.get('dateReleased'));
  return { day: releasedAt?.slice(0, 10) ?? parseDay(header.get('catalogVersion')), releasedAt };
}
