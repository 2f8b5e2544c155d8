import type { FindingState, FindingView, ScannerId } from '@trisage/finding-model';
import { Conditions } from '@trisage/server/platform';
import type { Band } from '@trisage/tris-scoring';
import { type EventRange, findingsInRange } from '../event-log';

/** Whose findings. */
export interface Ownership {
  asset?: string;
  owner?: string;
  /** A part of the name of the asset's owner. An assignee does not count. */
  team?: string;
  tag?: string;
}

export interface FindingFilter extends Ownership {
  state?: FindingState | readonly FindingState[] | 'all';
  band?: Band;
  severity?: FindingView['severity'];
  scanner?: ScannerId | readonly ScannerId[];
  fixable?: boolean;
  /** A part of the name of the assignee, who is the asset's owner unless the finding has its own. */
  assignee?: string;
  /** Those with neither an assignee nor an owner. */
  unowned?: boolean;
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

const SCANNERS = `split_part(split_part(f.body, '"scanners":[', 2), ']', 1)`;
/** The twin of finding-model's `shownSeverityOf`. */
export const SEVERITY = `CASE WHEN f.severity = 'info' AND f.detection LIKE '%"unrated":true%' THEN 'unknown' ELSE f.severity END`;
/** The fix plan also lists urgent findings that can only be mitigated. */
const IS_FIXABLE = `coalesce(f.fix_key NOT LIKE 'mitigate %', false)`;

/** A number is an id, and never the short name of a host such as 20.113.0.203.example.com. */
const isNamed = (value: string): string =>
  `CASE WHEN ${value}::text !~ '^[0-9]+$' THEN ${value} = ANY(match_keys)
   ELSE id::text = ${value} OR (name = ${value} AND NOT EXISTS (SELECT FROM asset WHERE id::text = ${value})) END`;
const contains = (column: string, value: string): string =>
  `strpos(lower(${column} COLLATE "default"), lower(${value})) > 0`;
const isTagged = (value: string): string => `${value} = ANY(tags)`;
const isOwnedBy = (value: string): string => `lower(owner) = lower(${value})`;
const isAssignedTo = (value: string): string => `lower(f.assigned_to) = lower(${value})`;
const onAssets = (condition: string): string => `f.asset_id IN (SELECT id FROM asset WHERE ${condition})`;

/** For a query on the assets alone. */
export function assetConditions({ asset, owner, team, tag }: Ownership): Conditions {
  return new Conditions()
    .given(asset?.toLowerCase(), isNamed)
    .given(tag?.toLowerCase(), isTagged)
    .given(team, (value) => contains('owner', value))
    .given(owner, isOwnedBy);
}

export function listsInformational({ informational, state, severity }: FindingFilter): boolean {
  return informational ?? (state === 'all' || severity === 'info');
}

/** For a query in which the findings are `f`. */
export function findingConditions(filter: FindingFilter): Conditions {
  const { state = 'open', band, cve, asset, owner, tag, q, events } = filter;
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
    .given(filter.severity, (value) => `${SEVERITY} = ${value}`)
    .given(filter.scanner && `"(${[filter.scanner].flat().join('|')})"`, (value) => `${SCANNERS} ~ ${value}`)
    .given(filter.fixable, (value) => `${IS_FIXABLE} = ${value}`)
    .when(!listsInformational(filter), 'NOT f.informational')
    .given(filter.team, (value) => onAssets(contains('owner', value)))
    .given(
      filter.assignee,
      (value) => `coalesce(${contains('f.assigned_to', value)}, ${onAssets(contains('owner', value))})`,
    )
    .given(filter.unowned, (value) => `(f.assigned_to IS NULL AND ${onAssets('owner IS NULL')}) = ${value}`)
    .given(asset?.toLowerCase(), (value) => onAssets(isNamed(value)))
    .given(tag?.toLowerCase(), (value) => onAssets(isTagged(value)))
    .given(owner, (value) => `${isAssignedTo(value)} OR ${onAssets(isOwnedBy(value))}`)
    .containsWords(q, SEARCHED);
}

/** The owner's findings, in any state, on assets that are not theirs. The findings are `f`. */
export function assignedElsewhere({ asset, owner, team, tag }: Ownership): Conditions {
  return findingConditions({ asset, team, tag, state: 'all' }).given(
    owner,
    (value) => `${isAssignedTo(value)} AND NOT ${onAssets(isOwnedBy(value))}`,
  );
}
