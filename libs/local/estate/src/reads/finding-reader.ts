import {
  type Asset,
  type Breach,
  currentObservationIds,
  type Finding,
  type FindingDetails,
  type FindingView,
  mappingIdsOf,
  viewOf,
} from '@trisage/finding-model';
import { type Page, windowOf } from '@trisage/server/http';
import { notFound, queryOne } from '@trisage/server/platform';
import type { EstateSource } from '../estate-source';
import type { IntelSource } from '../intel-source';
import { isLimited } from '../scope/team-source';
import { withAssets } from '../tables/assets.table';
import { changesOfFindings } from '../tables/changes.table';
import { findingConditions, SEVERITY, type FindingFilter } from '../tables/finding-filter';
import {
  findingById,
  findingsById,
  findingsWhere,
  HIGHEST_FIRST,
  selectFindings,
} from '../tables/findings.table';
import { ObservationCache, textsOfObservations } from '../tables/observations.table';
import { countFindings, isTallied } from './finding-count';
import { type FindingSummary, summariesOf } from './finding-summaries';
import { selectIds } from './select-ids';
import type { Tallies } from './tallies';

export interface FindingDetailView extends FindingView {
  reports: {
    rule: string;
    title: string;
    path: string | null;
    description: string | null;
    evidence: string | null;
  }[];
  /** What only a finding that was entered by hand has, and that an edit sends back. */
  manual: (Pick<FindingDetails, 'solution' | 'cvssScore' | 'cvssVector'> & { enteredBy: string }) | null;
  mappingIds: number[];
  breaches: Breach[];
  history: { type: string; at: string; reason: string }[];
}

/** The names that filters can be given, each in one spelling. */
export type KnownNames = Record<'owners' | 'assignees' | 'tags', string[]>;

const MOST_NAMES = 1_000;

export class FindingReader {
  constructor(
    private readonly source: EstateSource,
    private readonly intelSource: IntelSource,
    private readonly tallies: () => Promise<Tallies>,
  ) {}

  async page(query: FindingFilter & Page): Promise<{ total: number; findings: FindingView[] }> {
    const { where, values } = findingConditions(query);
    const own = isLimited(this.source) && isTallied(query) ? await this.tallies() : undefined;
    const { total, findings } = await this.source.snapshot(async (sql) => {
      const count = await countFindings(sql, query, own);
      // The page is chosen first, so that only its own rows are read in full.
      const clause = `WHERE f.id = ANY(ARRAY(SELECT f.id FROM finding f ${where} ORDER BY ${HIGHEST_FIRST} ${windowOf(query)})) ORDER BY ${HIGHEST_FIRST}`;
      return { total: count, findings: count === 0 ? [] : await selectFindings(sql, clause, values) };
    });
    return { total, findings: await this.viewsOf(findings) };
  }

  async detail(id: number): Promise<FindingDetailView> {
    const { finding, reports, solution, changes } = await this.source.snapshot(async (sql) => {
      const found = await findingById(sql, id);
      const ids = currentObservationIds(found.history);
      const cache = new ObservationCache();
      await cache.load(sql, ids);
      const texts = [...(await textsOfObservations(sql, ids))].map(
        ([observationId, { description, evidence }]) => {
          const { flaw, package: component } = cache.get(observationId);
          return { rule: flaw.rule, title: flaw.title, path: component?.path ?? null, description, evidence };
        },
      );
      const { solution } = cache.get(ids[0] ?? 0).flaw;
      return { finding: found, reports: texts, solution, changes: await changesOfFindings(sql, [id]) };
    });
    const [view] = await this.viewsOf([finding]);
    if (!view) throw notFound(`There is no finding ${id}.`);
    const {
      history: { manual },
      details: { cvssScore, cvssVector },
    } = finding;
    return {
      ...view,
      reports,
      manual: manual ? { enteredBy: manual.enteredBy, solution, cvssScore, cvssVector } : null,
      mappingIds: mappingIdsOf(finding.history),
      breaches: finding.breaches,
      history: changes.map(({ type, at, reason }) => ({ type, at, reason })),
    };
  }

  /** An index holds the findings that have an assignee, so no others are read. */
  names(): Promise<KnownNames> {
    const listOf = (rows: string): string =>
      `ARRAY(SELECT min(name) FROM (${rows}) AS given (name) GROUP BY lower(name) ORDER BY lower(name) LIMIT ${MOST_NAMES})`;
    return queryOne<KnownNames>(
      this.source,
      `SELECT ${listOf('SELECT owner FROM asset WHERE owner IS NOT NULL')} AS owners,
         ${listOf('SELECT assigned_to FROM finding WHERE assigned_to IS NOT NULL')} AS assignees,
         ${listOf('SELECT unnest(tags) FROM asset')} AS tags`,
    );
  }

  counts(filter: FindingFilter): Promise<(Pick<FindingView, 'state' | 'severity'> & { count: number })[]> {
    const { where, values } = findingConditions(filter);
    return this.source.query(
      `SELECT f.state, ${SEVERITY} AS severity, count(*) AS count FROM finding f ${where} GROUP BY 1, 2`,
      values,
    );
  }

  /** In the order of `page`. Taken at one moment, so that an import meanwhile repeats or skips none. */
  rankedIds(filter: FindingFilter): Promise<number[]> {
    const { where, values } = findingConditions(filter);
    return selectIds(this.source, `SELECT f.id FROM finding f ${where} ORDER BY ${HIGHEST_FIRST}`, values);
  }

  /** In the order given, leaving out those that do not exist. */
  async byIds(ids: readonly number[]): Promise<Finding[]> {
    const found = new Map<number, Finding>();
    for await (const batch of findingsById(this.source, ids)) for (const one of batch) found.set(one.id, one);
    return ids.flatMap((id) => found.get(id) ?? []);
  }

  /** Any number of findings, a batch at a time, in the order of their ids. */
  batches(filter: FindingFilter): AsyncGenerator<Finding[]> {
    const { where, values } = findingConditions(filter);
    return findingsWhere(this.source, where, values);
  }

  async all(filter: FindingFilter): Promise<Finding[]> {
    const findings: Finding[] = [];
    for await (const batch of this.batches(filter)) findings.push(...batch);
    return findings;
  }

  withAssets(findings: readonly Finding[]): Promise<{ previous: Finding; asset: Asset }[]> {
    return withAssets(this.source, findings);
  }

  summaries(ids: readonly number[]): Promise<FindingSummary[]> {
    return summariesOf(this.source, ids);
  }

  /** Reasons quote the day's EPSS, so they are written when asked for, not stored. */
  async viewsOf(findings: readonly Finding[]): Promise<FindingView[]> {
    return this.viewsOfPairs(await this.withAssets(findings));
  }

  async viewsOfPairs(pairs: readonly { previous: Finding; asset: Asset }[]): Promise<FindingView[]> {
    const intel = await this.intelSource.load(pairs.flatMap(({ previous }) => previous.worstCve ?? []));
    return pairs.map(({ previous, asset }) => viewOf(previous, asset, intel));
  }
}
