import { assetContext, choice, Field, flag, Input, NullableField, ScoreLayers } from '@trisage/server/http';
import { type AssetContext, type Band, BANDS, CONTEXT_FIELDS } from '@trisage/tris-scoring';

/** The fields may come under `context` or beside it. */
export class PostedContext implements AssetContext {
  @Input(assetContext, { description: 'An empty one gives the baseline.' }) context?: AssetContext;
  @Input(flag) internet_facing?: boolean;
  @Input(flag) reachable?: boolean;
  @Input(flag) compensating_controls?: boolean;
  @Input(choice(CONTEXT_FIELDS.asset_criticality)) asset_criticality?: AssetContext['asset_criticality'];
  @Input(choice(CONTEXT_FIELDS.business_impact)) business_impact?: AssetContext['business_impact'];
  @Input(choice(CONTEXT_FIELDS.data_classification))
  data_classification?: AssetContext['data_classification'];
}

class ScoredAsset {
  @Field('integer') id!: number;
  @Field('text') name!: string;
}

export class EnterpriseScore {
  @Field('text') cveId!: string;
  @Field('integer') score!: number;
  @Field({ oneOf: BANDS }) band!: Band;
  @NullableField(
    'integer',
    'The time that the SLA policies allow if it is found now. Null when they set no date.',
  )
  slaHours!: number | null;
  @NullableField('text') dueRule!: string | null;
  @Field(ScoreLayers) layers!: ScoreLayers;
  @Field('text') reasoning!: string;
  @Field('integer', 'The score with no context.') baseline!: number;
  @Field({ oneOf: ['posted', 'asset', 'none'] }) contextSource!: 'posted' | 'asset' | 'none';
  @Field('object') context!: AssetContext;
  @NullableField(ScoredAsset, 'The affected asset whose context was used.') asset!: ScoredAsset | null;
  @Field('text') trisVersion!: string;
}
