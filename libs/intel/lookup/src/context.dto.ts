import { ActorMatch, ChainFacts, Prerequisites, toActorMatch, toChainFacts } from '@trisage/intel/threats';
import type { CveIntel } from '@trisage/server/catalog';
import { Field, NullableField, ScoreLayers } from '@trisage/server/http';
import {
  type AssetContext,
  type Band,
  BANDS,
  explain,
  measuredLayers,
  score,
  type Signals,
} from '@trisage/tris-scoring';
import { Cve, toCve } from './cve.dto';

class Threat {
  @NullableField('text') description!: string | null;
  @Field(['text'], 'The flawed product first.') products!: string[];
  @Field(['text']) references!: string[];
}

class Risk {
  @NullableField('number') cvss_score!: number | null;
  @NullableField('text') cvss_vector!: string | null;
  @Field('integer') tris_baseline!: number;
  @Field({ oneOf: BANDS }) tris_band!: Band;
  @NullableField('number') epss_score!: number | null;
  @NullableField('number') epss_percentile!: number | null;
  @Field({ oneOf: [0, 1] }) is_kev!: number;
  @NullableField('day') kev_date_added!: string | null;
  @Field('boolean', 'Whether a source reports use by ransomware.') ransomware!: boolean;
  @NullableField('boolean', 'Derived by rule. Null when there is too little to go on.') wormable!:
    boolean | null;
  @Field(ScoreLayers, 'They add up to the baseline, as the reasoning explains it.') layers!: ScoreLayers;
  @Field('text') reasoning!: string;
}

class Exploits {
  @Field({ oneOf: [0, 1] }) has_public_poc!: number;
  @Field(['text'], 'Links to public exploits.') references!: string[];
  @Field(Prerequisites) prerequisites!: Prerequisites;
}

class Intel {
  @Field([ActorMatch], 'Documented use only.') actors!: ActorMatch[];
}

export class FusedContext {
  @Field('text') cve_id!: string;
  @Field(Threat) threat!: Threat;
  @Field(Risk) risk!: Risk;
  @Field(Exploits) exploits!: Exploits;
  @Field(Intel) intel!: Intel;
  @Field('object', 'The exact input from which @trisage/tris-scoring gives this score.') signals!: Signals;
}

export class ContextualFusedContext extends FusedContext {
  @Field('integer', 'With no context, the baseline.') tris_contextual!: number;
  @Field({ oneOf: BANDS }) tris_contextual_band!: Band;
  @Field(ScoreLayers, 'They add up to the contextual score.') contextual_layers!: ScoreLayers;
  @Field('text') contextual_reasoning!: string;
  @Field(['text'], 'The baseline layers, then each context field sent.') measured_layers!: string[];
}

export class Lookup {
  @Field(Cve) cve!: Cve;
  @NullableField('text', 'In full, where the summary may be cut.') description!: string | null;
  @Field([ActorMatch], 'Documented use only.') actors!: ActorMatch[];
  @Field(ChainFacts) chain!: ChainFacts;
  @Field(ScoreLayers, 'They add up to the baseline.') layers!: ScoreLayers;
  @Field('text') reasoning!: string;
}

export function toFusedContext(intel: CveIntel): FusedContext {
  const { record, chain, signals } = intel;
  const cve = toCve(intel);
  return {
    cve_id: record.id,
    threat: {
      description: record.description,
      products: record.products,
      references: record.references.map(({ url }) => url),
    },
    risk: {
      cvss_score: cve.cvss_score,
      cvss_vector: cve.cvss_vector,
      tris_baseline: cve.tris_baseline,
      tris_band: cve.tris_band,
      epss_score: cve.epss_score,
      epss_percentile: cve.epss_percentile,
      is_kev: cve.is_kev,
      kev_date_added: cve.kev_date_added,
      ransomware: signals.ransomware === true,
      wormable: chain.wormable,
      layers: score(signals).layers,
      reasoning: explain(signals),
    },
    exploits: {
      has_public_poc: cve.has_public_poc,
      references: [...new Set(intel.exploits.map(({ url }) => url))],
      prerequisites: { requires: chain.requires, grants: chain.grants },
    },
    intel: { actors: intel.actors.map(toActorMatch) },
    signals,
  };
}

export function toContextualFusedContext(intel: CveIntel, context?: AssetContext): ContextualFusedContext {
  const contextual = score(intel.signals, context);
  return {
    ...toFusedContext(intel),
    tris_contextual: contextual.score,
    tris_contextual_band: contextual.band,
    contextual_layers: contextual.layers,
    contextual_reasoning: explain(intel.signals, context),
    measured_layers: measuredLayers(context),
  };
}

export function toLookup(intel: CveIntel): Lookup {
  return {
    cve: toCve(intel),
    description: intel.record.description,
    actors: intel.actors.map(toActorMatch),
    chain: toChainFacts(intel),
    layers: score(intel.signals).layers,
    reasoning: explain(intel.signals),
  };
}
