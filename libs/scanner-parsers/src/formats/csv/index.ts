import { getOrCreate } from '@trisage/collections';
import {
  CHARS_PER_REPEATED_ID,
  checkLimit,
  type CsvRow,
  headerTest,
  InputError,
  quoted,
} from '@trisage/text-streams';
import { newAsset } from '../../common/assets';
import { cell, forEachRow, noteIfMisaligned } from '../../common/csv-reports';
import { fixedKey } from '../../common/fixed-key';
import { idCountOf } from '../../common/identifiers';
import { type ItemStatus, ReportBuilder } from '../../common/report-builder';
import { ReportTimes } from '../../common/report-times';
import { label } from '../../common/texts';
import type {
  CsvMapping,
  CsvStatus,
  ReportEvent,
  ScannedAsset,
  ScannerFinding,
  ScannerFormat,
} from '../../types';
import type { ChosenMapping } from './choose';
import { usualSeverity } from './guess';
import { ASSET_FIELDS, keyColumnsOf, toolOfMapping, wordKey } from './mapping';
import { type Cells, dateOf, findingsOf, placed, placesOf } from './row';

const MOST_NAMED_WORDS = 10;
const REPEATED = 'Rows that no mapped column tells from an earlier row, and that share its finding';
const WIDER = 'The file has columns that its mapping does not know, so it is not taken to be complete';

/** It claims no file, and reads none without a mapping. `parseReport` finds that. */
export const csv: ScannerFormat = {
  id: 'csv',
  name: 'Mapped CSV',
  extensions: ['.csv', '.tsv'],
  detect: () => false,
  parse() {
    throw new InputError('no mapping fits the file');
  },
};

export function mappedCsv(chosen: ChosenMapping): ScannerFormat {
  const { name, header } = chosen.mapping;
  return {
    ...csv,
    async *parse(text) {
      const table = new MappedTable(chosen);
      const hasColumns = headerTest(header);
      let hasHeader = false;
      const isHeader = (cells: readonly string[]): boolean => hasColumns(cells) && (hasHeader = true);
      await forEachRow(text, isHeader, (row) => table.read(row)).catch((error: unknown) => {
        if (hasHeader || !(error instanceof InputError) || error.place !== null) throw error;
        throw new InputError(`${error.reason}. The mapping ${quoted(name)} reads ${header.join(', ')}`);
      });
      yield* table.end();
    },
  };
}

/** A late row may show which part of an early one's date is the month, so the findings wait for the last. */
class MappedTable {
  private readonly report = new ReportBuilder();
  private readonly times = new ReportTimes(this.report.warnings);
  private readonly rows: {
    findings: ScannerFinding[];
    date: string | null;
    line: number;
    status: ItemStatus;
  }[] = [];
  private readonly mapping: CsvMapping;
  private readonly keyColumns: string;
  private readonly severities;
  private readonly statuses;
  private readonly namesAssets: boolean;
  private readonly unknownWords = new Map<string, string>();
  private readonly identities = new Set<string>();
  private readonly notes = new Set<string>();
  private readonly size = { findings: 0, repeats: 0 };

  constructor({ mapping, isWider }: ChosenMapping) {
    this.mapping = mapping;
    this.keyColumns = keyColumnsOf(mapping);
    this.severities = byWordKey(mapping.severities);
    this.statuses = byWordKey(mapping.statuses);
    this.namesAssets = ASSET_FIELDS.some((field) => mapping.columns[field]);
    this.report.tools.add(toolOfMapping(mapping));
    if (!mapping.isComplete || isWider) this.report.markUnproven();
    if (mapping.isComplete && isWider) this.notes.add(WIDER);
  }

  read(row: CsvRow): void {
    const { line } = row;
    const cells: Cells = (field) => cell(row, ...[this.mapping.columns[field] ?? []].flat());
    const flaws = findingsOf(cells, this.severityOf(label(cells('severity')), line));
    if (flaws.length === 0) return this.noteUnread('Rows skipped for having no title, rule or CVE', line);
    if (cells('cves') !== null && flaws.every(({ cveIds, aliases }) => cveIds.length + aliases.length === 0))
      this.report.warnings.add('Rows whose CVE cell holds no CVE id', line);
    if (cells('cvssScore') !== null && flaws[0]?.cvssScore === null)
      this.report.warnings.add('Rows whose CVSS cell holds no score', line);

    const places = placesOf(cells);
    if (this.namesAssets && places.some(({ asset }) => asset.name === null))
      this.noteUnread('Rows that name no asset', line);
    const ids = flaws.reduce((sum, flaw) => sum + Math.max(idCountOf(flaw), 1), 0);
    this.size.repeats += (places.length - 1) * ids - row.cells.join().length / CHARS_PER_REPEATED_ID;
    checkLimit('repeatedIds', this.size.repeats, `line ${line}`);
    checkLimit('findings', (this.size.findings += places.length * flaws.length));
    const findings = places.flatMap(({ asset, location }) => {
      const key = this.cover(asset);
      return flaws.map((flaw) => ({ ...placed(flaw, key, location), keyColumns: this.keyColumns }));
    });

    this.noteIfRepeated(findings, line);

    // A cell that has moved could be taken for the status.
    const isMisaligned = noteIfMisaligned(row, this.report.warnings);
    if (isMisaligned) this.doubtRows();
    const status = isMisaligned ? null : this.statusOf(label(cells('status')), line);
    this.rows.push({ findings, line, status, date: this.times.note(dateOf(cells), line) });
  }

  *end(): Iterable<ReportEvent[]> {
    for (const { findings, date, line, status } of this.rows) {
      for (const finding of findings) finding.firstSeenAt = this.times.instant(date);
      this.report.add(findings, line, status);
    }
    if (this.report.assetCount === 0 && !this.namesAssets) this.cover(newAsset('project', null));
    yield* this.report.end();
    yield [...this.notes].map((message) => ({ type: 'warning', message }));
  }

  private cover(asset: ScannedAsset): string {
    const key = JSON.stringify(asset);
    if (!this.report.covers(key)) this.report.cover(key, asset, { extent: { keyColumns: this.keyColumns } });
    return key;
  }

  private severityOf(word: string | null, line: number): ScannerFinding['severity'] | null {
    if (word === null) return null;
    const severity = this.severities.get(wordKey(word)) ?? usualSeverity(word);
    if (!severity) this.report.warnings.add(`Rows whose severity${this.named(word)} is not mapped`, line);
    return severity;
  }

  private statusOf(word: string | null, line: number): ItemStatus {
    if (word === null) return null;
    const state: CsvStatus | undefined = this.statuses.get(wordKey(word));
    if (!state)
      this.report.warnings.add(`Rows left open because their status${this.named(word)} is not mapped`, line);
    return !state || state === 'open' ? null : state === 'fixed' ? state : { called: word, state };
  }

  /** A column that was mapped by mistake has another word in every row. */
  private named(word: string): string {
    const key = wordKey(word);
    const hasRoom = this.unknownWords.has(key) || this.unknownWords.size < MOST_NAMED_WORDS;
    return hasRoom ? getOrCreate(this.unknownWords, key, () => ` ${quoted(word)}`) : '';
  }

  /** They may be different flaws, which a later file could close by calling just one of them fixed. */
  private noteIfRepeated(findings: readonly ScannerFinding[], line: number): void {
    const keys = findings.map((finding) => finding.assetKey + fixedKey(finding.rule, finding));
    if (keys.some((key) => this.identities.has(key))) this.report.warnings.add(REPEATED, line);
    for (const key of keys) this.identities.add(key);
  }

  private noteUnread(what: string, line: number): void {
    this.report.warnings.add(what, line);
    this.doubtRows();
  }

  /** Such a row may be a flaw that is still there. */
  private doubtRows(): void {
    this.report.markIncomplete();
    this.notes.add('Not every row could be read, so the file closes only what it calls fixed');
  }
}

function byWordKey<Meaning>(words: Record<string, Meaning>): Map<string, Meaning> {
  return new Map(Object.entries(words).map(([word, meaning]) => [wordKey(word), meaning]));
}
