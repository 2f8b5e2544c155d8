import { CsvColumns, CsvRow, headerTest, InputError } from '@trisage/text-streams';
import { refuseIfCutOff } from '../../common/csv-reports';
import type { ReportEvent } from '../../types';
import { TITLE } from './definition';
import { type Fields, fieldsOfRow } from './fields';
import { QualysScan } from './scan';
import { WebApplications } from './web-applications';

const KINDS = ['VULNERABILITY', 'SENSITIVE CONTENT', 'INFORMATION GATHERED'];
const KIND = /^(?:VULNERABILITY|SENSITIVE.?CONTENT|INFORMATION.GATHERED)$/;

export const isWebHeader = headerTest(['QID', ['ID', 'Detection ID'], KINDS], ['QID', 'Url', TITLE]);

const SECTIONS = [
  ['detections', isWebHeader],
  ['glossary', headerTest(['QID', 'Id', 'Title'])],
  ['scans', headerTest(['Reference', 'Start Date'])],
  ['applications', headerTest([['Web Application Name', 'Name'], 'Url', ['Owner', 'Scope']])],
  ['other', headerTest([['GROUP', 'OWASP', 'WASC'], 'Name', ['Code', 'Category']])],
] as const;

/** Web Application Scanning writes several tables into one file, each under a header of its own. */
export class WebCsv {
  private readonly scan = new QualysScan();
  private readonly applications = new WebApplications(this.scan);
  private section: (typeof SECTIONS)[number][0] = 'detections';
  private columns: CsvColumns | null = null;
  private readonly columnsByKind = new Map<string, CsvColumns>();
  private lastRow: CsvRow | null = null;
  private awaitsGlossary = false;

  read({ line, cells, header }: CsvRow): void {
    this.columns ??= this.startSection(header);
    this.lastRow = null;
    const section = SECTIONS.find(([, isHeader]) => isHeader(cells))?.[0];
    if (section) {
      this.section = section;
      this.columns = this.startSection(cells);
      return;
    }
    // Repeats of the first header never arrive, so a row's own kind says which header it is under.
    const kind = kindOf(cells);
    const row = new CsvRow(line, cells, this.columnsByKind.get(kind ?? '') ?? this.columns);
    const fields = fieldsOfRow(row);
    if (kind || (this.section === 'detections' && this.columnsByKind.size === 0))
      this.detect(row, fields, kind);
    else if (this.section === 'glossary') this.define(row, fields);
    else if (this.section === 'scans' && fields.get('REFERENCE')) this.applications.describeScan(fields);
    else if (this.section === 'applications') this.applications.describeApplication(fields);
  }

  events(): Iterable<ReportEvent[]> {
    refuseIfCutOff(this.lastRow);
    if (this.awaitsGlossary)
      throw new InputError(
        'the detections are not followed by the table that rates them (the file may be cut off)',
      );
    return this.applications.events();
  }

  private startSection(header: readonly string[]): CsvColumns {
    const columns = new CsvColumns(header);
    const kind = kindOf(header);
    if (kind) this.columnsByKind.set(kind, columns);
    return columns;
  }

  private detect(row: CsvRow, fields: Fields, kind: string | undefined): void {
    this.lastRow = row;
    this.awaitsGlossary ||= !TITLE.some((name) => row.has(name));
    this.scan.define(fields, true);
    this.applications.detect(
      withField(fields, 'TYPE', kind),
      fields.get('WEB_APPLICATION_NAME', 'WEB_APPLICATION') ?? '',
    );
  }

  private define(row: CsvRow, fields: Fields): void {
    // The column `QID` holds only that word; the number is under `Id`.
    if (fields.get('QID') !== 'QID') return;
    this.lastRow = row;
    this.awaitsGlossary = false;
    this.scan.define(withField(fields, 'QID', fields.get('ID')));
  }
}

function kindOf(cells: readonly string[]): string | undefined {
  return cells.slice(0, 2).find((text) => KIND.test(text));
}

function withField(fields: Fields, name: string, value: string | null | undefined): Fields {
  return {
    line: fields.line,
    get: (...names) => (names[0] === name && value ? value : fields.get(...names)),
  };
}
