import { type FormatId, formats } from '@trisage/scanner-parsers';
import { choice, Field, flag, Input, NullableField, text } from '@trisage/server/http';
import type { StoredImport } from '../store/imports.table';

const FORMAT_IDS = formats.map(({ id }) => id);

export class ImportQuery {
  @Input(choice(FORMAT_IDS), { description: 'Skips detection.' }) format?: FormatId;
  @Input(text(255), { description: 'The name of a report sent as the whole body.' }) filename?: string;
  @Input(text(), {
    description: "Names the report's image, site or project, or a host that it leaves unnamed.",
  })
  asset?: string;
  @Input(text(200), {
    description: 'A report closes only findings of its own scope. By default, its policy or scanner.',
  })
  scope?: string;
  @Input(flag, { description: '0 leaves open what the report no longer shows.' }) closeMissing?: boolean;
  @Input(flag, { description: 'Says what would happen, and stores nothing.' }) dryRun?: boolean;
}

class SeverityCounts {
  @Field('integer') critical!: number;
  @Field('integer') high!: number;
  @Field('integer') medium!: number;
  @Field('integer') low!: number;
  @Field('integer') info!: number;
}

export class ImportResult {
  @NullableField('integer', 'Null for a dry run.') importId!: number | null;
  @Field('boolean') dryRun!: boolean;
  @Field('text') filename!: string;
  @Field({ oneOf: FORMAT_IDS }) format!: FormatId;
  @Field('text') scope!: string;
  @Field('time') uploadedAt!: string;
  @Field('time') scannedAt!: string;
  @Field('integer', 'How many assets it covers.') assets!: number;
  @Field('integer', 'Items in the report, repeats and informational ones included.') totalFindings!: number;
  @Field(SeverityCounts, "By the scanner's ratings.") severity!: SeverityCounts;
  @Field('integer') uniqueCVEs!: number;
  @Field(['text']) cves!: string[];
  @Field('integer') new!: number;
  @Field('integer') unchanged!: number;
  @Field('integer') fixed!: number;
  @Field('integer') reopened!: number;
  @Field(['text']) warnings!: string[];
}

export function toImportResult({ id, ...stored }: StoredImport, dryRun = false): ImportResult {
  return { importId: dryRun ? null : id, dryRun, ...stored };
}
