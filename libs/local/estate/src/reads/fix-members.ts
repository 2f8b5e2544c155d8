import { inBatches } from '@trisage/collections';
import {
  type Finding,
  type Fixable,
  type FixView,
  fixViewOf,
  type PlannedFix,
  riskOf,
} from '@trisage/finding-model';
import { Conditions, type Sql } from '@trisage/server/platform';
import { findingsById } from '../tables/findings.table';

const READ_BATCH = 2_000;

export interface Holder {
  assetName: string;
  /** The finding's assignee, else its asset's owner. */
  owner: string | null;
}

export interface MemberRow extends Fixable, Holder {
  /** Equal for findings that a fix describes alike. */
  kind: number;
  /** In milliseconds. Infinite with no deadline. */
  dueTime: number;
}

export interface DescribedFix {
  view: FixView;
  worst: Finding;
}

/**
 * The findings that one fix closes. It can close the same flaws on thousands of assets, so only the
 * highest-scored finding of each kind is read whole, and speaks for the others.
 */
export class FixMembers {
  private readonly findingIds: number[] = [];
  private readonly kinds = new Map<number, { id: number; risk: number; count: number }>();
  private readonly holders: Holder[] = [];
  private worst = { id: 0, risk: 0 };
  private dueTime = Infinity;

  constructor(private readonly fix: Pick<PlannedFix, 'version' | 'risk'>) {}

  /** The findings that `describe` needs. */
  get sampleIds(): number[] {
    return [...this.kinds.values()].map(({ id }) => id);
  }

  /** Of findings with equal risk, the first counts as the worst. */
  add(id: number, kind: number, risk: number, dueTime: number, holder: Holder): void {
    this.findingIds.push(id);
    if (holder !== this.holders.at(-1)) this.holders.push(holder);
    if (risk > this.worst.risk) this.worst = { id, risk };
    this.dueTime = Math.min(this.dueTime, dueTime);
    const sample = this.kinds.get(kind);
    if (!sample) return void this.kinds.set(kind, { id, risk, count: 1 });
    sample.count++;
    if (risk > sample.risk) Object.assign(sample, { id, risk });
  }

  /** Without its `why`. Null if none of its findings is left. */
  describe(findings: ReadonlyMap<number, Finding>, totalRisk: number): DescribedFix | null {
    const counts = new Map([...this.kinds.values()].map(({ id, count }) => [id, count]));
    const samples = [...new Set([this.worst.id, ...counts.keys()])].flatMap((id) => findings.get(id) ?? []);
    const none = (): null => null;
    const view = fixViewOf(this.fix, samples, totalRisk, none, none, ({ id }) => counts.get(id) ?? 1);
    const [worst] = samples;
    if (!view || !worst) return null;
    const owners = new Set(this.holders.map(({ owner }) => owner));
    return {
      worst,
      view: {
        ...view,
        dueAt: this.dueTime === Infinity ? null : new Date(this.dueTime).toISOString(),
        findings: this.findingIds.length,
        findingIds: this.findingIds.sort((a, b) => a - b),
        assets: [...new Set(this.holders.map(({ assetName }) => assetName))].sort(),
        owners: [...owners].filter((owner) => owner !== null).sort(),
      },
    };
  }
}

/** In the order of their ids. In the conditions, the findings are `f`. */
export function selectMembers(sql: Sql, { where, values }: Conditions): Promise<MemberRow[]> {
  // The hash is cut to the 53 bits that a number holds.
  return sql.query(
    `SELECT f.id, f.asset_id AS "assetId", f.score AS "exactScore", f.fix_key AS "fixKey", f.fix_version AS "fixVersion",
       f.asset_name AS "assetName", coalesce(f.assigned_to, (SELECT owner FROM asset WHERE id = f.asset_id)) AS owner,
       coalesce((extract(epoch FROM f.due_at) * 1000)::float8, 'infinity') AS "dueTime",
       hashtextextended(ROW(f.fix_key, f.fix_version, f.rule, f.title, f.location, f.band, f.cve_ids, f.worst_cve)::text, 0) >> 11 AS kind
     FROM finding f ${where} ORDER BY f.id`,
    values,
  );
}

export async function membersOfFixes(sql: Sql, fixes: readonly PlannedFix[]): Promise<FixMembers[]> {
  const all = fixes.map((fix) => ({ ids: fix.findingIds, members: new FixMembers(fix) }));
  const places = all.flatMap(({ ids, members }) => ids.map((id) => ({ id, members })));
  for (const batch of inBatches(places, READ_BATCH)) {
    const wanted = new Conditions().given(
      batch.map(({ id }) => id),
      (value) => `f.id = ANY(${value})`,
    );
    const rows = new Map((await selectMembers(sql, wanted)).map((row) => [row.id, row]));
    for (const { id, members } of batch) {
      const row = rows.get(id);
      if (!row) continue;
      const { kind, exactScore, dueTime, assetName, owner } = row;
      members.add(id, kind, riskOf(exactScore), dueTime, { assetName, owner });
    }
  }
  return all.map(({ members }) => members);
}

/** Their shares are of `totalRisk`. */
export async function describeFixes(
  sql: Sql,
  fixes: readonly FixMembers[],
  totalRisk: number,
): Promise<DescribedFix[]> {
  const findings = new Map<number, Finding>();
  const ids = fixes.flatMap(({ sampleIds }) => sampleIds);
  for await (const batch of findingsById(sql, ids)) for (const one of batch) findings.set(one.id, one);
  return fixes.flatMap((fix) => fix.describe(findings, totalRisk) ?? []);
}
