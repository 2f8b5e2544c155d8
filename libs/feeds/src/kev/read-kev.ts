import type { KevEntry } from '@trisage/cve-model';
import {
  asInstant,
  asNumber,
  asText,
  asTexts,
  at,
  hasCsvHeader,
  headerTest,
  InputError,
} from '@trisage/text-streams';
import { forEachCsvRow } from '../files/csv-rows';
import { dayInName, notADay, parseDay, requireDay } from '../files/days';
import { feedReader } from '../files/feed-reader';
import { headOf, isJsonWith, startsAsJson, textOf } from '../files/feed-text';
import { cweIdsIn, requireCveId } from '../files/ids';
import { readJsonList } from '../files/json-records';
import { InvalidRecord } from '../files/tally';
import type { KevSnapshot } from '../types';

type AddEntry = (fields: KevFields, place: string) => void;

const isKevHeader = headerTest(['cveID', 'vendorProject', 'dateAdded']);

/** Gives a field by CISA's name for it, which is the same in the JSON and the CSV. */
type KevFields = (name: string) => unknown;

function isKev(head: string): boolean {
  return (
    isJsonWith(head, /"vulnerabilities"\s*:\s*\[/, /"(catalogVersion|cveID)"\s*:\s*"/) ||
    hasCsvHeader(head, /date.?added/i, isKevHeader)
  );
}

/** Reads CISA's catalog of Known Exploited Vulnerabilities, as JSON or CSV. */
export const readKev = feedReader(isKev, async (file, tally): Promise<KevSnapshot> => {
  const byId = new Map<string, KevEntry>();
  const add: AddEntry = (fields, place) =>
    tally.take(place, () => {
      const entry = toKevEntry(fields, (reason) => tally.skip(place, reason));
      if (byId.has(entry.id)) throw new InvalidRecord(`${entry.id} is listed twice`);
      return byId.set(entry.id, entry);
    });

  let release: Partial<KevSnapshot> = {};
  if (startsAsJson(await headOf(file))) release = await readKevJson(textOf(file), add);
  else
    await forEachCsvRow(textOf(file), isKevHeader, tally, (row, place) =>
      add((name) => row.get(name), place),
    );
  tally.assertSomeUsed('KEV entry');

  const entries = [...byId.values()];
  const lastAdded = entries.map(({ dateAdded }) => dateAdded).reduce((a, b) => (a > b ? a : b));
  return {
    day: release.day ?? dayInName(file.name) ?? lastAdded,
    releasedAt: release.releasedAt ?? null,
    entries,
  };
});

async function readKevJson(text: AsyncIterable<string>, add: AddEntry): Promise<Partial<KevSnapshot>> {
  let found = 0;
  const header = await readJsonList(text, 'vulnerabilities', (entry, place) =>
    add((name) => at(entry, name), `${place}, entry ${++found}`),
  );
  const count = asNumber(header['count']) ?? found;
  if (count !== found) throw new InputError(`"count" says ${count}, but "vulnerabilities" holds ${found}`);
  const releasedAt = asInstant(header['dateReleased']);
  return { day: releasedAt?.slice(0, 10) ?? parseDay(header['catalogVersion']) ?? undefined, releasedAt };
}

/** `onWarning` is called for each invalid field. Only a missing id or date is a reason to skip the whole entry. */
function toKevEntry(field: KevFields, onWarning: (reason: string) => void): KevEntry {
  const text = (name: string): string => asText(field(name))?.replace(/\r\n?/g, '\n') ?? '';
  const id = requireCveId(field('cveID'));
  const dateAdded = requireDay(`dateAdded of ${id}`, field('dateAdded'));
  const dueDate = parseDay(field('dueDate'));
  if (!dueDate && text('dueDate'))
    onWarning(`${notADay(`dueDate of ${id}`, text('dueDate'))}; kept without it`);

  const forensicTriage = text('forensicTriage').toLowerCase();
  return {
    id,
    vendor: text('vendorProject'),
    product: text('product'),
    name: text('vulnerabilityName'),
    description: text('shortDescription'),
    requiredAction: text('requiredAction'),
    dateAdded,
    dueDate,
    ransomware: text('knownRansomwareCampaignUse').toLowerCase() === 'known',
    forensicTriage: forensicTriage === 'yes' || forensicTriage === 'no' ? forensicTriage === 'yes' : null,
    notes: text('notes') || null,
    cweIds: cweIdsIn(asTexts(field('cwes'))),
  };
}
