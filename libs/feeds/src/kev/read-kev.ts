import type { Day, KevEntry } from '@trisage/cve-model';
import { asInstant, asNumber, at, hasCsvHeader, headerTest, InputError } from '@trisage/text-streams';
import { withFileName } from '../feed-error';
import { forEachCsvRow } from '../files/csv-rows';
import { dayInName, parseDay } from '../files/days';
import { startsAsJson, textOf } from '../files/feed-text';
import { headOf, isJsonWith } from '../files/head';
import { readJsonList } from '../files/json-records';
import { InvalidRecord, Tally } from '../files/tally';
import type { FeedFile, KevSnapshot, OnSkip } from '../types';
import { type KevFields, toKevEntry } from './kev-entry';

type AddEntry = (fields: KevFields, place: string) => void;

interface Release {
  day: Day | null;
  releasedAt: string | null;
}

const isKevHeader = headerTest(['cveID', 'vendorProject', 'dateAdded']);

export function isKev(head: string): boolean {
  return (
    isJsonWith(head, /"vulnerabilities"\s*:\s*\[/, /"(catalogVersion|cveID)"\s*:\s*"/) ||
    hasCsvHeader(head, /date.?added/i, isKevHeader)
  );
}

/** Reads CISA's catalog of Known Exploited Vulnerabilities, as JSON or CSV. */
export function readKev(file: FeedFile, onSkip: OnSkip): Promise<KevSnapshot> {
  return withFileName(file.name, async () => {
    const tally = new Tally(file.name, onSkip);
    const byId = new Map<string, KevEntry>();
    const add: AddEntry = (fields, place) =>
      tally.take(place, () => {
        const entry = toKevEntry(fields, (reason) => tally.skip(place, reason));
        if (byId.has(entry.id)) throw new InvalidRecord(`${entry.id} is listed twice`);
        return byId.set(entry.id, entry);
      });

    const isJson = startsAsJson(await headOf(file));
    const release = await (isJson ? readKevJson(textOf(file), add) : readKevCsv(textOf(file), tally, add));
    tally.assertSomeUsed('KEV entry');

    const entries = [...byId.values()];
    const lastAdded = entries.map(({ dateAdded }) => dateAdded).reduce((a, b) => (a > b ? a : b));
    return { day: release.day ?? dayInName(file.name) ?? lastAdded, releasedAt: release.releasedAt, entries };
  });
}

async function readKevCsv(text: AsyncIterable<string>, tally: Tally, add: AddEntry): Promise<Release> {
  await forEachCsvRow(text, isKevHeader, tally, (row, place) => add((name) => row.get(name), place));
  return { day: null, releasedAt: null };
}

async function readKevJson(text: AsyncIterable<string>, add: AddEntry): Promise<Release> {
  let found = 0;
  const header = await readJsonList(text, 'vulnerabilities', (entry, place) =>
    add((name) => at(entry, name), `${place}, entry ${++found}`),
  );
  const count = asNumber(header['count']) ?? found;
  if (count !== found) throw new InputError(`"count" says ${count}, but "vulnerabilities" holds ${found}`);
  const releasedAt = asInstant(header['dateReleased']);
  return { day: releasedAt?.slice(0, 10) ?? parseDay(header['catalogVersion']), releasedAt };
}
