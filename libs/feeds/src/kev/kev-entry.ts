import type { KevEntry } from '@trisage/cve-model';
import { asText, asTexts } from '@trisage/text-streams';
import { notADay, parseDay } from '../files/days';
import { cweIdsIn, requireCveId } from '../files/ids';
import { InvalidRecord } from '../files/tally';

/** Gives a field by CISA's name for it, which is the same in the JSON and the CSV. */
export type KevFields = (name: string) => unknown;

/** `onWarning` is called for each invalid field. Only a missing id or date is a reason to skip the whole entry. */
export function toKevEntry(field: KevFields, onWarning: (reason: string) => void): KevEntry {
  const text = (name: string): string => asText(field(name))?.replace(/\r\n?/g, '\n') ?? '';
  const id = requireCveId(field('cveID'));
  const dateAdded = parseDay(field('dateAdded'));
  if (!dateAdded) throw new InvalidRecord(notADay(`dateAdded of ${id}`, field('dateAdded')));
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
