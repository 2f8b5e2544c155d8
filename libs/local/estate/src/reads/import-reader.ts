import { distinct } from '@trisage/collections';
import {
  detailsOfObservation,
  type FindingView,
  fixOf,
  type Flaw,
  SEVERITIES,
  shownSeverityOf,
  withAdvisoryCves,
} from '@trisage/finding-model';
import type { Severity } from '@trisage/scanner-parsers';
import { type Page, windowOf } from '@trisage/server/http';
import { Conditions, queryOne } from '@trisage/server/platform';
import type { EstateSource } from '../estate-source';
import type { IntelSource } from '../intel-source';
import { selectBodies } from '../ledger/ledger-table';
import type { StoredEvent } from '../tables/asset-events.table';
import { selectFindings } from '../tables/findings.table';
import { importById, IMPORTS, type StoredImport } from '../tables/imports.table';
import { countInventories, selectInventories, type StoredInventory } from '../tables/inventories.table';
import { ObservationCache, textsOfObservations } from '../tables/observations.table';
import type { FindingReader } from './finding-reader';
import { findingsOfItems } from './item-findings';

/** An item as the report gave it, with the score and state of the finding that it is part of. */
export interface ImportedItem extends FindingView {
  /** The key of the rule's text, as `resolvedFlawsOf` gives it. */
  flawDigest: string;
  description: string | null;
  evidence: string | null;
}

const ITEMS = `asset_event e, unnest(e.observation_ids) WITH ORDINALITY AS item (id, place) JOIN observation o USING (id)`;

export class ImportReader {
  constructor(
    private readonly source: EstateSource,
    private readonly findings: FindingReader,
    private readonly intelSource: IntelSource,
  ) {}

  page(page: Page): Promise<{ total: number; imports: StoredImport[] }> {
    return this.source.snapshot(async (sql) => ({
      ...(await queryOne<{ total: number }>(sql, 'SELECT count(*) AS total FROM scan_import')),
      imports: await selectBodies(sql, IMPORTS, `ORDER BY id DESC ${windowOf(page)}`),
    }));
  }

  inventories(page: Page): Promise<{ total: number; inventories: StoredInventory[] }> {
    return this.source.snapshot(async (sql) => ({
      total: await countInventories(sql),
      inventories: await selectInventories(sql, page),
    }));
  }

  get(id: number): Promise<StoredImport> {
    return importById(this.source, id);
  }

  byIds(ids: readonly number[]): Promise<StoredImport[]> {
    return selectBodies(this.source, IMPORTS, 'WHERE id = ANY($1)', [ids]);
  }

  async latestFrom(source: string): Promise<StoredImport | undefined> {
    const mark = `"origin":{"source":${JSON.stringify(source)},`;
    const clause = 'WHERE strpos(body, $1) > 0 ORDER BY id DESC LIMIT 1';
    return (await selectBodies(this.source, IMPORTS, clause, [mark]))[0];
  }

  /** The CVEs of the report's summary, which leaves out what the report suppresses. */
  async cvesOf(id: number): Promise<string[]> {
    return cvesIn(await this.flawsOf(id, `o.body NOT LIKE '%"isUncounted":true%'`));
  }

  /** With those that the report's advisories stand for. */
  async resolvedCvesOf(id: number): Promise<string[]> {
    await importById(this.source, id);
    return cvesIn(await this.resolvedFlawsOf(id));
  }

  /** The rules that the report has items of, with the CVEs that their advisories stand for. */
  async resolvedFlawsOf(id: number): Promise<Flaw[]> {
    return withAdvisoryCves(await this.flawsOf(id), this.intelSource.advisories);
  }

  private async flawsOf(id: number, condition = 'true'): Promise<Flaw[]> {
    const flaws = await this.source.query<{ body: string }>(
      `SELECT body FROM flaw WHERE digest IN
         (SELECT o.flaw_digest FROM ${ITEMS} WHERE e.import_id = $1 AND ${condition})`,
      [id],
    );
    return flaws.map(({ body }) => JSON.parse(body) as Flaw);
  }

  /** The worst-rated items first, then in the report's order. */
  async detail(
    id: number,
    query: Page & { severity?: Severity; flawDigests?: string[] },
  ): Promise<{ stored: StoredImport; total: number; findings: ImportedItem[] }> {
    const { where, values } = new Conditions()
      .given(id, (value) => `e.import_id = ${value}`)
      .given(query.severity, (value) => `o.severity = ${value}`)
      .given(query.flawDigests, (value) => `o.flaw_digest = ANY(${value})`);

    const cache = new ObservationCache();
    const { items, texts, findings, ...found } = await this.source.snapshot(async (sql) => {
      const stored = await importById(sql, id);
      const { total } = await queryOne<{ total: number }>(
        sql,
        `SELECT count(*) AS total FROM ${ITEMS} ${where}`,
        values,
      );
      const page = await sql.query<{ id: number; event: string }>(
        `SELECT o.id, e.body AS event FROM ${ITEMS} ${where}
         ORDER BY array_position($${values.length + 1}, o.severity), e.id, item.place ${windowOf(query)}`,
        [...values, SEVERITIES],
      );
      const ids = page.map((item) => item.id);
      await cache.load(sql, ids);
      const seen = page.map((item) => ({
        observation: cache.get(item.id),
        scan: JSON.parse(item.event) as StoredEvent & { type: 'scan' },
      }));
      const places = 'WHERE f.asset_id = ANY($1) AND (f.location = ANY($2) OR f.rule = ANY($3))';
      const placeValues = [
        distinct(seen.map(({ scan }) => scan.assetId)),
        distinct(seen.map(({ observation }) => observation.location)),
        distinct(
          seen.flatMap(({ observation: one }) => (one.package && !one.isStatement ? [] : one.flaw.rule)),
        ),
      ];
      return {
        stored,
        total,
        items: seen,
        texts: await textsOfObservations(sql, ids),
        findings: await selectFindings(sql, places, placeValues),
      };
    });

    const findingOf = findingsOfItems(findings);
    const parts = items.map(({ observation, scan }) => ({
      observation,
      finding: findingOf(scan, observation),
    }));
    const views = new Map(
      (await this.findings.viewsOf(distinct(parts.flatMap(({ finding }) => finding ?? [])))).map((view) => [
        view.id,
        view,
      ]),
    );
    return {
      ...found,
      findings: parts.flatMap(({ observation, finding }): ImportedItem[] => {
        const view = views.get(finding?.id ?? 0);
        if (!view) return [];
        const details = detailsOfObservation(observation);
        const { rule, title, cveIds, aliases, cweIds, installedVersion, fixedVersion } = details;
        const fix = fixOf(details);
        const { description = null, evidence = null } = texts.get(observation.id) ?? {};
        const reported = {
          rule,
          title,
          severity: shownSeverityOf(details),
          line: observation.hit?.line ?? null,
          cveIds,
          aliases,
          cweIds,
          installedVersion,
          ...(fix !== null && { fixedVersion, fix, fixAvailable: true, fixSource: 'scanner' as const }),
        };
        return [
          {
            ...view,
            ...reported,
            description,
            evidence,
            flawDigest: observation.flaw.digest,
          },
        ];
      }),
    };
  }
}

function cvesIn(flaws: readonly Flaw[]): string[] {
  return distinct(flaws.flatMap(({ cveIds }) => cveIds)).sort();
}
