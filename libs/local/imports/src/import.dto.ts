import { SEVERITIES } from '@trisage/finding-model';
import {
  type EffectCounts,
  Finding,
  type ImportedItem,
  type ImportPreview,
  MOST_PREVIEWED,
  type PreviewedFinding,
  SeverityCounts,
  type StoredImport,
  type UndoEffects,
} from '@trisage/local/estate';
import { TRIAGE_STATUSES, type TriageStatus } from '@trisage/local/triage';
import { type FormatId, formats, type Severity } from '@trisage/scanner-parsers';
import { choice, Field, flag, Input, NullableField, PageQuery, text } from '@trisage/server/http';
import { type Band, BANDS } from '@trisage/tris-scoring';
import { InventoryResult } from './inventory.dto';

const FORMAT_IDS = formats.map(({ id }) => id);

export class ImportQuery {
  @Input(choice(FORMAT_IDS), { description: 'Skips detection.' }) format?: FormatId;
  @Input(text(100), { description: 'Skips detection, and reads a CSV file with the mapping of this name.' })
  mapping?: string;
  @Input(text(255), { description: 'The name of a report sent as the whole body.' }) filename?: string;
  @Input(text(300), {
    description: "Names the report's image, site or project, or a host that it leaves unnamed.",
  })
  asset?: string;
  @Input(text(200), {
    description: 'A report closes only findings of its own scope. By default, its policy or scanner.',
  })
  scope?: string;
  @Input(flag, { description: '0 leaves open what the report no longer shows.' }) closeMissing?: boolean;
  @Input(flag, {
    description: 'Says that it is no page, search or narrower scan, where it cannot show that.',
  })
  complete?: boolean;
  @Input(flag, { description: 'Makes closures that would otherwise be held.' }) confirm?: boolean;
  @Input(flag, { description: 'Marks it as the scan of a PCI Approved Scanning Vendor.' })
  approvedVendor?: boolean;
  @Input(flag, {
    description: "Adds an inventory's tags to those that its assets have, instead of replacing them.",
  })
  keepTags?: boolean;
  @Input(flag, {
    description:
      "Whether to match the components that it lists with advisories. By default, only an SBOM's are.",
  })
  match?: boolean;
  @Input(flag, { description: 'Says what would happen, and stores nothing.' }) dryRun?: boolean;
}

export class ImportDetailQuery extends PageQuery {
  @Input(choice(SEVERITIES), { description: "The scanner's rating." }) severity?: Severity;
  @Input(choice(TRIAGE_STATUSES)) triageStatus?: TriageStatus;
}

class InformationalCounts implements EffectCounts {
  @Field('integer') new!: number;
  @Field('integer') unchanged!: number;
  @Field('integer') fixed!: number;
  @Field('integer') reopened!: number;
}

export class ImportSummary {
  @NullableField('integer', 'Null for a dry run or an inventory.') importId!: number | null;
  @NullableField('integer', 'The same as importId.') id!: number | null;
  @Field('text') filename!: string;
  @Field({ oneOf: [...FORMAT_IDS, 'inventory'] }) format!: FormatId | 'inventory';
  @NullableField('text', 'The mapping that read a CSV file, by the name that it had then.') mapping!:
    string | null;
  @NullableField('text') scope!: string | null;
  @Field('boolean', "It was marked as an approved vendor's scan.") approvedVendor!: boolean;
  @Field('time') uploadedAt!: string;
  @NullableField('time') scannedAt!: string | null;
  @Field('integer', 'How many assets it covers.') assets!: number;
  @Field('integer', 'Items in the report, repeats and informational ones included.') totalFindings!: number;
  @Field(SeverityCounts, "By the scanner's ratings.") severity!: SeverityCounts;
  @Field('integer') uniqueCVEs!: number;
  @Field('integer') new!: number;
  @Field('integer') unchanged!: number;
  @Field('integer') fixed!: number;
  @Field('integer') reopened!: number;
  @NullableField(
    InformationalCounts,
    'How many of those four are informational. Null for an inventory, or an import that release 0.1.0 stored.',
  )
  informational!: InformationalCounts | null;
  @Field('integer', 'Closures that wait for confirmation.') held!: number;
  @Field('integer', 'Findings that it no longer shows but cannot prove fixed. The warnings say why.')
  keptOpen!: number;
  @Field('integer', 'Those of them that confirming the import would close.') doubted!: number;
  @Field('integer', 'Packages and products that it lists.') components!: number;
  @Field('integer', 'Those of them that were to be matched and could not be. The warnings say why.')
  notChecked!: number;
  @Field(['text']) warnings!: string[];
}

class FindingInPreview implements PreviewedFinding {
  @Field('text') title!: string;
  @Field('text') asset!: string;
  @Field('text') location!: string;
  @Field('integer') score!: number;
  @Field({ oneOf: BANDS }) band!: Band;
}

class ReportPreview implements ImportPreview {
  @Field([FindingInPreview]) new!: FindingInPreview[];
  @Field([FindingInPreview]) reopened!: FindingInPreview[];
  @Field([FindingInPreview]) fixed!: FindingInPreview[];
  @Field([FindingInPreview]) held!: FindingInPreview[];
}

export class UndoPreview implements UndoEffects {
  @Field('integer', 'Informational findings are not counted here or in findingsReopened.')
  findingsRemoved!: number;
  @Field('integer') findingsReopened!: number;
  @Field('integer') assetsRemoved!: number;
  @Field('integer', 'Removed findings that a person or an OpenVEX document decided.') decisionsLost!: number;
  @Field('integer', 'Removed findings with an assignee or a ticket.') assignmentsLost!: number;
  @Field('integer') overridesLost!: number;
  @Field('integer', 'Removed assets with an owner, tags or context that no owner rule would give back.')
  assetSettingsLost!: number;
  @Field(['text'], 'The first 20 of those.') assetNames!: string[];
}

export class ImportResult extends ImportSummary {
  @NullableField(
    ReportPreview,
    `For a report's dry run, the ${MOST_PREVIEWED} highest findings of each effect, without informational ones.`,
  )
  preview!: ReportPreview | null;
  @NullableField(InventoryResult, 'Null for a report.') inventory!: InventoryResult | null;
  @Field('boolean') dryRun!: boolean;
  @Field(['text']) cves!: string[];
}

export class ImportPage {
  @Field('integer') total!: number;
  @Field([ImportSummary], 'Newest first.') imports!: ImportSummary[];
}

class ImportedFinding extends Finding implements Omit<ImportedItem, 'flawDigest'> {
  @Field({ oneOf: TRIAGE_STATUSES }) triageStatus!: TriageStatus;
  @NullableField('text') description!: string | null;
  @NullableField('text') evidence!: string | null;
}

export class ImportDetail extends ImportSummary {
  @Field(['text']) cves!: string[];
  @Field('integer', 'Items that pass the filters.') total!: number;
  @Field([ImportedFinding], 'Each item as reported, with the present score and state of its finding.')
  findings!: ImportedFinding[];
}

class ScannerFormat {
  @Field({ oneOf: FORMAT_IDS }) id!: FormatId;
  @Field('text') name!: string;
  @Field(['text']) extensions!: readonly string[];
}

export class FormatList {
  @Field('integer') total!: number;
  @Field([ScannerFormat]) formats!: ScannerFormat[];
}

export function toImportSummary({ origin, ...stored }: StoredImport, dryRun = false): ImportSummary {
  const id = dryRun ? null : stored.id;
  const how = id === null ? 'Import it with confirm=1' : `POST /api/scanner/imports/${id}/confirm`;
  const heldWarning = `It would close ${stored.held} findings, over half of those open on its assets, so they are held open. ${how} to close them.`;
  const doubtWarning = `Findings that are open only for doubt about this report: ${stored.doubted}. ${how} to close them.`;
  return {
    importId: id,
    ...stored,
    id,
    mapping: stored.mapping ?? null,
    approvedVendor: stored.approvedVendor ?? false,
    informational: stored.informational ?? null,
    keptOpen: stored.keptOpen ?? 0,
    doubted: stored.doubted ?? 0,
    components: stored.components ?? 0,
    notChecked: stored.notChecked ?? 0,
    warnings: [
      ...stored.warnings,
      ...(stored.held > 0 ? [heldWarning] : stored.doubted && id !== null ? [doubtWarning] : []),
    ],
  };
}
