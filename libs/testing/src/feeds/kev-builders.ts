import { toCsv } from './csv';
import { DEFAULT_DAY } from './defaults';

/** An entry as CISA publishes it. */
export interface PublishedKevEntry {
  cveID: string;
  vendorProject: string;
  product: string;
  vulnerabilityName: string;
  dateAdded: string;
  shortDescription: string;
  requiredAction: string;
  dueDate: string;
  knownRansomwareCampaignUse: string;
  forensicTriage?: string;
  notes: string;
  cwes: string[];
}

export type KevValues = Partial<Omit<PublishedKevEntry, 'cveID'>> & { id: string; ransomware?: boolean };

const THREE_WEEKS_MS = 21 * 86_400_000;

const COLUMNS = [
  'cveID',
  'vendorProject',
  'product',
  'vulnerabilityName',
  'dateAdded',
  'shortDescription',
  'requiredAction',
  'dueDate',
  'knownRansomwareCampaignUse',
  'forensicTriage',
  'notes',
  'cwes',
] as const;

export function kevEntry({ id, dateAdded = DEFAULT_DAY, ransomware, ...rest }: KevValues): PublishedKevEntry {
  return {
    cveID: id,
    vendorProject: 'Acme',
    product: 'Gate',
    vulnerabilityName: 'Acme Gate Code Injection Vulnerability',
    dateAdded,
    shortDescription: 'Acme Gate lets a remote attacker run code, without logging in.',
    requiredAction: 'Apply updates per vendor instructions.',
    dueDate: new Date(Date.parse(dateAdded) + THREE_WEEKS_MS).toISOString().slice(0, 10),
    knownRansomwareCampaignUse: ransomware ? 'Known' : 'Unknown',
    notes: '',
    cwes: ['CWE-94'],
    ...rest,
  };
}

export function kevCatalog(entries: PublishedKevEntry[], day = DEFAULT_DAY): Record<string, unknown> {
  return {
    title: 'CISA Catalog of Known Exploited Vulnerabilities',
    catalogVersion: day.replaceAll('-', '.'),
    dateReleased: `${day}T17:00:00.0000Z`,
    count: entries.length,
    vulnerabilities: entries,
  };
}

export function kevCsv(entries: PublishedKevEntry[]): string {
  const rows = entries.map((entry) => COLUMNS.map((column) => [entry[column] ?? ''].flat().join(', ')));
  return toCsv([[...COLUMNS], ...rows]);
}
