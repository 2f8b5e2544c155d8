import { Injectable } from '@nestjs/common';
import { inBatches } from '@trisage/collections';
import { deadlineUnder, SEVERITIES, slaCvesOf } from '@trisage/finding-model';
import { CveList } from '@trisage/local/cves';
import { IntelSource, SlaPolicies } from '@trisage/local/findings';
import { Clock, Database } from '@trisage/server/platform';
import { bandOf, policiesFor } from '@trisage/tris-scoring';
import type { Standing } from './items.table';

export const CVES_PER_STEP = 200;

export const UNKNOWN_STANDING: Standing = {
  priority: null,
  score: null,
  slaDueAt: null,
  findings: 0,
  openFindings: 0,
  allFixed: false,
  reopenedAt: null,
};

const OPEN = `FILTER (WHERE f.state = 'open')`;

@Injectable()
export class Standings {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly cves: CveList,
    private readonly intelSource: IntelSource,
    private readonly policies: SlaPolicies,
  ) {}

  /** Leaves out a CVE that neither a finding nor the catalog knows. */
  async of(cveIds: readonly string[]): Promise<Map<string, Standing>> {
    const standings = new Map<string, Standing>();
    for (const batch of inBatches(cveIds, CVES_PER_STEP)) {
      for (const [id, standing] of await this.byFindings(batch)) standings.set(id, standing);
      const unseen = batch.filter((id) => !standings.has(id));
      for (const [id, standing] of await this.byCatalog(unseen)) standings.set(id, standing);
    }
    return standings;
  }

  /** The open findings speak for the CVE; where none is open, the others. */
  private async byFindings(cveIds: readonly string[]): Promise<[string, Standing][]> {
    const rows = await this.database.query<Omit<Standing, 'priority'> & { id: string; score: number }>(
      `SELECT cve AS id, count(*) AS findings, count(*) ${OPEN} AS "openFindings",
         coalesce(max(f.score) ${OPEN}, max(f.score)) AS score,
         CASE WHEN bool_or(f.state = 'open') THEN min(f.due_at) ${OPEN} ELSE min(f.due_at) END AS "slaDueAt",
         bool_or(f.state = 'fixed') AND NOT bool_or(f.state IN ('open', 'accepted')) AS "allFixed",
         max(f.reopened_at) ${OPEN} AS "reopenedAt"
       FROM finding f, unnest(f.cve_ids) AS cve
       WHERE f.cve_ids <> '{}' AND f.cve_ids && $1 AND cve = ANY($1) GROUP BY cve`,
      [cveIds],
    );
    return rows.map(({ id, ...row }) => [id, { ...row, priority: bandOf(Math.round(row.score)) }]);
  }

  /** By its baseline, under the policies for all assets, as if it had been found now. */
  private async byCatalog(cveIds: readonly string[]): Promise<[string, Standing][]> {
    if (cveIds.length === 0) return [];
    const choices = await this.policies.chosen();
    const intel = await this.intelSource.load(cveIds, undefined, choices);
    const now = this.clock.now().toISOString();
    return (await this.cves.rowsOf(cveIds)).map(({ id, band, severity, remedioScore }) => {
      const subject = {
        severity: SEVERITIES.find((known) => known === severity?.toLowerCase()) ?? null,
        internetFacing: null,
        cves: slaCvesOf([id], intel),
      };
      const { dueAt } = deadlineUnder(policiesFor(choices, []), subject, [{ band, from: null }], now);
      return [id, { ...UNKNOWN_STANDING, priority: band, score: remedioScore, slaDueAt: dueAt }];
    });
  }
}
