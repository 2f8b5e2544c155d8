import type { FindingState } from '@trisage/finding-model';
import { Conditions } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';

/** Whose findings. */
export interface Ownership {
  asset?: string;
  owner?: string;
  tag?: string;
}

export interface FindingFilter extends Ownership {
  state?: FindingState | 'all';
  band?: Band;
  /** Exactly this asset, where `asset` could also match a name. */
  assetId?: number;
  /** In upper case. */
  cve?: string;
  q?: string;
  informational?: boolean;
  kev?: boolean;
  dueBefore?: string;
}

const SEARCHED = `concat_ws(' ', f.title, f.asset_name, f.location, f.rule, array_to_string(f.cve_ids || f.aliases, ' '))`;

/** For a query in which the findings are `f`. */
export function findingConditions(filter: FindingFilter): Conditions {
  const { state = 'open', band, cve, asset, owner, tag, q, informational = state === 'all' } = filter;
  const onAssets = (condition: string): string => `f.asset_id IN (SELECT id FROM asset WHERE ${condition})`;
  return new Conditions()
    .given(state === 'all' ? undefined : state, (value) => `f.state = ${value}`)
    .given(filter.assetId, (value) => `f.asset_id = ${value}`)
    .given(band, (value) => `f.band = ${value}`)
    .given(cve, (value) => `f.cve_ids <> '{}' AND f.cve_ids @> ARRAY[${value}::text]`)
    .given(filter.kev, (value) => `(f.kev_cve_ids <> '{}') = ${value}`)
    .given(filter.dueBefore, (value) => `f.due_at < ${value}`)
    .when(!informational, 'NOT f.informational')
    .given(asset?.toLowerCase(), (value) => onAssets(`${value} = ANY(match_keys) OR id::text = ${value}`))
    .given(tag?.toLowerCase(), (value) => onAssets(`${value} = ANY(tags)`))
    .given(
      owner,
      (value) => `lower(f.assigned_to) = lower(${value}) OR ${onAssets(`lower(owner) = lower(${value})`)}`,
    )
    .containsWords(q, SEARCHED);
}
