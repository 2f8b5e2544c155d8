import type { FindingState } from '@trisage/finding-model';
import { Conditions } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { type EventRange, findingsInRange } from '../event-log';

/** Whose findings. */
export interface Ownership {
  asset?: string;
  owner?: string;
  tag?: string;
}

export interface FindingFilter extends Ownership {
  state?: FindingState | readonly FindingState[] | 'all';
  band?: Band;
  /** Exactly these assets, where `asset` could also match a name. */
  assetIds?: readonly number[];
  /** In upper case. */
  cve?: string;
  q?: string;
  informational?: boolean;
  kev?: boolean;
  dueBefore?: string;
  /** Those with a decision, in force or waiting for the finding to return. */
  decided?: boolean;
  /** Those that have one of these, in any letter case, as a CVE, an alias or a rule. */
  names?: readonly string[];
  /** Those that a stretch of the event log names. */
  events?: EventRange;
}

const NAMES = `f.cve_ids || f.aliases || (f.rule COLLATE "default")`;
const SEARCHED = `concat_ws(' ', f.title, f.asset_name, f.location, f.rule, array_to_string(f.cve_ids || f.aliases, ' '))`;

const isNamed = (value: string): string => `${value} = ANY(match_keys) OR id::text = ${value}`;
const isTagged = (value: string): string => `${value} = ANY(tags)`;
const isOwnedBy = (value: string): string => `lower(owner) = lower(${value})`;
const isAssignedTo = (value: string): string => `lower(f.assigned_to) = lower(${value})`;
const onAssets = (condition: string): string => `f.asset_id IN (SELECT id FROM asset WHERE ${condition})`;

/** For a query on the assets alone. */
export function assetConditions({ asset, owner, tag }: Ownership): Conditions {
  return new Conditions()
    .given(asset?.toLowerCase(), isNamed)
    .given(tag?.toLowerCase(), isTagged)
    .given(owner, isOwnedBy);
}

/** For a query in which the findings are `f`. */
export function findingConditions(filter: FindingFilter): Conditions {
  const { state = 'open', band, cve, asset, owner, tag, q, events, informational = state === 'all' } = filter;
  return new Conditions()
    .given(typeof state === 'string' && state !== 'all' ? state : undefined, (value) => `f.state = ${value}`)
    .given(typeof state === 'string' ? undefined : state, (value) => `f.state = ANY(${value})`)
    .given(filter.assetIds, (value) => `f.asset_id = ANY(${value})`)
    .given(filter.decided, (value) => `f.decided = ${value}`)
    .given(
      // Stored text has no NUL, and a parameter may have none.
      filter.names?.map((name) => name.replaceAll('\0', '')),
      // With `IS TRUE` the names are hashed once. Without it they are joined again for each finding.
      (value) =>
        `EXISTS (SELECT FROM unnest(${NAMES}) AS name WHERE (upper(name) IN (SELECT upper(given) FROM unnest(${value}::text[]) AS given)) IS TRUE)`,
    )
    .given(
      events && [events.after, events.upTo],
      (value) => `f.id IN (${events && findingsInRange(events.type, value)})`,
    )
    .given(band, (value) => `f.band = ${value}`)
    .given(cve, (value) => `f.cve_ids <> '{}' AND f.cve_ids @> ARRAY[${value}::text]`)
    .given(filter.kev, (value) => `(f.kev_cve_ids <> '{}') = ${value}`)
    .given(filter.dueBefore, (value) => `f.due_at < ${value}`)
    .when(!informational, 'NOT f.informational')
    .given(asset?.toLowerCase(), (value) => onAssets(isNamed(value)))
    .given(tag?.toLowerCase(), (value) => onAssets(isTagged(value)))
    .given(owner, (value) => `${isAssignedTo(value)} OR ${onAssets(isOwnedBy(value))}`)
    .containsWords(q, SEARCHED);
}

/** The owner's findings, in any state, on assets that are not theirs. The findings are `f`. */
export function assignedElsewhere({ asset, owner, tag }: Ownership): Conditions {
  return findingConditions({ asset, tag, state: 'all' }).given(
    owner,
    (value) => `${isAssignedTo(value)} AND NOT ${onAssets(isOwnedBy(value))}`,
  );
}
