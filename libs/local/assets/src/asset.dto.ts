import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { ASSET_KINDS, type AssetKind, type OwnerRule } from '@trisage/finding-model';
import { type AssetFilter, type AssetView, type EstateCounts, SeverityCounts } from '@trisage/local/estate';
import {
  BandCounts,
  choice,
  CONTEXT_PROPERTIES,
  Field,
  flag,
  Input,
  integer,
  listOf,
  nameText,
  NullableField,
  PageQuery,
  text,
} from '@trisage/server/http';
import { type AssetContext, type Band, BANDS } from '@trisage/tris-scoring';
import type { AssetUpdate, ContextUpdate } from './asset-editor';
import { contextUpdate, ownerRuleList, tagList } from './asset-inputs';
import type { CveRisk, RiskHostView } from './risk-hosts';

export class AssetsQuery extends PageQuery implements AssetFilter {
  @Input(choice(['active', 'retired', 'all']), { description: 'Active by default.' })
  state?: AssetFilter['state'];
  @Input(choice(ASSET_KINDS)) kind?: AssetKind;
  @Input(nameText()) owner?: string;
  @Input(nameText(), { description: "A part of the name of the asset's owner." }) team?: string;
  @Input(nameText()) tag?: string;
  @Input(text(200), { description: 'Part of a name or address.' }) q?: string;
}

export class AssetUpdateBody implements AssetUpdate {
  @Input(nameText(300), { clearable: true }) owner?: string | null;
  @Input(tagList, { clearable: true, description: 'Replaces the tags. They are kept in lower case.' }) tags?:
    string[] | null;
  @Input(contextUpdate, {
    clearable: true,
    description:
      'Sets the fields sent. Null for a field makes it unknown; an empty object makes all unknown.',
  })
  context?: ContextUpdate | null;
  @Input(tagList, { description: 'Adds to the tags.' }) addTags?: string[];
}

export class AssetsUpdateBody extends AssetUpdateBody {
  @Input(listOf(integer(1), 1_000, 1), { required: true }) ids!: number[];
}

export class LineBody {
  @Input(text(1_000), { required: true, description: "The name of one of the asset's lines." }) line!: string;
}

export class MergeBody {
  @Input(integer(1), { required: true, description: 'The asset to keep.' }) into!: number;
}

export class OwnerRulesBody {
  @Input(ownerRuleList, { required: true, description: 'The first rule that an asset meets applies.' })
  rules!: OwnerRule[];
  @Input(flag, { description: 'Also fills in what the present assets lack.' }) applyToExisting?: boolean;
}

export class OwnerRules {
  @Field('integer') total!: number;
  @ApiProperty(ownerRuleList.schema as ApiPropertyOptions) rules!: OwnerRule[];
}

export class OwnerRulesResult extends OwnerRules {
  @Field('integer') assetsChanged!: number;
}

class AssetLine {
  @Field('text') name!: string;
  @Field('time') lastScanAt!: string;
}

export class Asset implements AssetView {
  @Field('integer') id!: number;
  @Field({ oneOf: ASSET_KINDS }) kind!: AssetKind;
  @Field('text') name!: string;
  @Field(['text']) aliases!: string[];
  @Field(['text']) addresses!: string[];
  @NullableField('text') os!: string | null;
  @Field('textMap', "From its latest scan, such as an image's tag and digest.") attributes!: Record<
    string,
    string
  >;
  @NullableField('text') owner!: string | null;
  @Field(['text']) tags!: string[];
  @ApiProperty({ type: 'object', properties: CONTEXT_PROPERTIES, selfRequired: true }) context!: AssetContext;
  @Field(
    [AssetLine],
    'Its tags, branches, architectures and scopes that live side by side, and close only their own findings.',
  )
  lines!: AssetLine[];
  @NullableField('time') lastScanAt!: string | null;
  @NullableField('time') lastCredentialedScanAt!: string | null;
  @Field('boolean') retired!: boolean;
  @NullableField('time') retiredAt!: string | null;
  @Field('integer') openFindings!: number;
  @Field(BandCounts, 'Of its open findings.') bands!: BandCounts;
  @NullableField(
    'integer',
    "Its worst finding's score, raised within that band by the others. Null if it was never scanned.",
  )
  riskScore!: number | null;
  @NullableField({ oneOf: BANDS }, 'Null with no open finding.') band!: Band | null;
}

export class AssetPage {
  @Field('integer') total!: number;
  @Field([Asset], 'Riskiest first.') assets!: Asset[];
}

class TopCve implements CveRisk {
  @Field('text') id!: string;
  @Field('integer', "In the host's context.") score!: number;
  @Field({ oneOf: BANDS }) band!: Band;
  @Field('boolean') isKev!: boolean;
  @NullableField('number') epssScore!: number | null;
  @Field('boolean') ransomwareSignal!: boolean;
  @NullableField('boolean', 'Derived by rule. Null when there is too little to go on.') wormable!:
    boolean | null;
}

class RiskHost extends Asset implements RiskHostView {
  @Field('integer') cveCount!: number;
  @Field('integer') kevCount!: number;
  @NullableField('number') maxEpss!: number | null;
  @Field('boolean') ransomwareSignal!: boolean;
  @NullableField('boolean') wormable!: boolean | null;
  @Field([TopCve]) topCves!: TopCve[];
}

export class RiskHostPage {
  @Field('integer') total!: number;
  @Field([RiskHost], 'Riskiest first, by the findings that are open now.') hosts!: RiskHost[];
}

/** Informational findings with no CVE are not counted. */
export class AssetStatistics implements EstateCounts {
  @Field('integer', 'Retired ones left out.') totalAssets!: number;
  @Field('integer') retiredAssets!: number;
  @Field('integer') unscannedAssets!: number;
  @Field('integer') unownedAssets!: number;
  @Field('integer') totalImports!: number;
  @Field('integer', 'In any state. Informational findings with no CVE are not counted here or below.')
  totalFindings!: number;
  @Field('countMap', 'Findings by state.') states!: EstateCounts['states'];
  @Field('integer', 'The figures from here on are of these.') openFindings!: number;
  @Field('integer') overdueFindings!: number;
  @Field('integer') kevFindings!: number;
  @Field('integer') uniqueCVEs!: number;
  @Field(BandCounts) bands!: BandCounts;
  @Field(SeverityCounts) severity!: SeverityCounts;
}
