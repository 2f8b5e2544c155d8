import type { CveIntel } from '@trisage/server/catalog';
import { assetContext, cveId, Field, Input, listOf, NullableField, ScoreLayers } from '@trisage/server/http';
import {
  type AssetContext,
  type Band,
  BANDS,
  explain,
  measuredLayers,
  score,
  TRIS_VERSION,
} from '@trisage/tris-scoring';

const MOST_CVES = 100;

export class ContextBody {
  @Input(assetContext, { description: 'Used for this request only: it is neither stored nor logged.' })
  context?: AssetContext;
}

export class ScoreBody extends ContextBody {
  @Input(listOf(cveId, MOST_CVES, 1), { required: true }) cve_ids!: string[];
}

class Score {
  @Field('text') cve_id!: string;
  @Field('integer') tris_baseline!: number;
  @Field({ oneOf: BANDS }) tris_band!: Band;
  @NullableField('integer', 'Null when no context was sent.') tris_contextual!: number | null;
  @NullableField({ oneOf: BANDS }) tris_contextual_band!: Band | null;
  @Field(ScoreLayers, 'They add up to the contextual score if there is one, else to the baseline.')
  layers!: ScoreLayers;
  @Field('text') reasoning!: string;
}

export class Scores {
  @Field([Score], 'In the order asked.') results!: Score[];
  @Field(['text']) not_found!: string[];
  @Field(['text'], 'The baseline layers, then each context field sent.') measured_layers!: string[];
  @Field('text') tris_version!: string;
}

export function toScores({ cve_ids, context }: ScoreBody, found: ReadonlyMap<string, CveIntel>): Scores {
  const ids = [...new Set(cve_ids)];
  const results = ids.flatMap((id): Score[] => {
    const signals = found.get(id)?.signals;
    if (!signals) return [];
    const [baseline, contextual] = [score(signals), context && score(signals, context)];
    return [
      {
        cve_id: id,
        tris_baseline: baseline.score,
        tris_band: baseline.band,
        tris_contextual: contextual?.score ?? null,
        tris_contextual_band: contextual?.band ?? null,
        layers: (contextual ?? baseline).layers,
        reasoning: explain(signals, context),
      },
    ];
  });
  return {
    results,
    not_found: ids.filter((id) => !found.has(id)),
    measured_layers: measuredLayers(context),
    tris_version: TRIS_VERSION,
  };
}
