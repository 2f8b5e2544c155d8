import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import {
  detailsOfObservation,
  type FindingView,
  type Flaw,
  fixOf,
  SEVERITIES,
  shownSeverityOf,
  withAdvisoryCves,
} from '@trisage/finding-model';
import type { Severity } from '@trisage/scanner-parsers';
import { type Page, windowOf } from '@trisage/server/http';
import { Conditions, Database, queryOne } from '@trisage/server/platform';
import { FindingViews } from '../findings/finding-views';
import { IntelSource } from '../editing/intel-source';
import { Rescorer } from '../editing/rescorer';
import { selectBodies } from '../ledger/ledger-table';
import type { StoredEvent } from '../store/asset-events.table';
import { selectFindings } from '../store/findings.table';
import { importById, IMPORTS, type StoredImport } from '../store/imports.table';
import { ObservationCache, textsOfObservations } from '../store/observations.table';
import { findingsOfItems } from './item-findings';
import { type TriageStatus, triageStatusesOf } from './triage-status';

/** An item as the report gave it, with the score and state of the finding that it is part of. */
export interface ImportedItem extends FindingView {
  triageStatus: TriageStatus;
  description: string | null;
  evidence: string | null;
}

const ITEMS = `asset_event e, unnest(e.observation_ids) WITH ORDINALITY AS item (id, place) JOIN observation o USING (id)`;

@Injectable()
export class ImportList {
  constructor(
    private readonly database: Database,
    private readonly views: FindingViews,
    private readonly rescorer: Rescorer,
    private readonly intelSource: IntelSource,
  ) {}

  page(page: Page): Promise<{ total: number; imports: StoredImport[] }> {
    return this.database.snapshot(async (sql) => ({
      ...(await queryOne<{ total: number }>(sql, 'SELECT count(*) AS total FROM scan_import')),
      imports: await selectBodies(sql, IMPORTS, `ORDER BY id DESC ${windowOf(page)}`),
    }));
  }

  /** The ids of the imports that were marked as an approved vendor's. */
  async byApprovedVendors(): Promise<number[]> {
    const candidates = await selectBodies(
      this.database,
      IMPORTS,
      `WHERE body LIKE '%"approvedVendor":true%'`,
    );
    return candidates.map(({ id }) => id);
  }

  /** Those that the report names. */
  async cvesOf(id: number): Promise<string[]> {
    return cvesIn(await this.flawsOf(id));
  }

  /** With those that the report's advisories stand for. */
  async resolvedCvesOf(id: number): Promise<string[]> {
    await importById(this.database, id);
    return cvesIn(await this.resolvedFlawsOf(id));
  }

  private async resolvedFlawsOf(id: number): Promise<Flaw[]> {
    return withAdvisoryCves(await this.flawsOf(id), this.intelSource.advisories);
  }

  private async flawsOf(id: number): Promise<Flaw[]> {
    const flaws = await this.database.query<{ body: string }>(
      `SELECT body FROM flaw WHERE digest IN (SELECT o.flaw_digest FROM ${ITEMS} WHERE e.import_id = $1)`,
      [id],
    );
    return flaws.map(({ body }) => JSON.parse(body) as Flaw);
  }

  /** The worst-rated items first, then in the report's order. */
  async detail(
    id: number,
    query: Page & { severity?: Severity; triageStatus?: TriageStatus },
  ): Promise<{ stored: StoredImport; total: number; findings: ImportedItem[] }> {
    await this.rescorer.catchUpBriefly();
    const statuses = await triageStatusesOf(this.database, await this.resolvedFlawsOf(id));
    const wanted =
      query.triageStatus &&
      [...statuses.keys()].filter((digest) => statuses.get(digest) === query.triageStatus);
    const { where, values } = new Conditions()
      .given(id, (value) => `e.import_id = ${value}`)
      .given(query.severity, (value) => `o.severity = ${value}`)
      .given(wanted, (value) => `o.flaw_digest = ANY(${value})`);

    const cache = new ObservationCache();
    const { items, texts, findings, ...found } = await this.database.snapshot(async (sql) => {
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
      (await this.views.of(distinct(parts.flatMap(({ finding }) => finding ?? [])))).map((view) => [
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
            triageStatus: statuses.get(observation.flaw.digest) ?? 'untriaged',
          },
        ];
      }),
    };
  }
}

function cvesIn(flaws: readonly Flaw[]): string[] {
  return distinct(flaws.flatMap(({ cveIds }) => cveIds)).sort();
}
