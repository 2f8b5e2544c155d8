import { Injectable } from '@nestjs/common';
import { type Day, daysBetween } from '@trisage/cve-model';
import { FindingList, Rescorer } from '@trisage/local/findings';
import { TriageList } from '@trisage/local/triage';
import { Clock, Database, invalid, queryOne } from '@trisage/server/platform';
import { BANDS } from '@trisage/tris-scoring';
import { burndownOf, dayAfter, distributionOf, kpisOf, slaFiguresOf, USUAL_DAYS } from './figures';
import type { Burndown, Dashboard, MetricsSummary } from './metrics.dto';
import { isUnfiltered, type MetricsFilter, Tallies } from './tallies';

export const LONGEST_BURNDOWN_DAYS = 731;
const TOP_RISKS = 10;

/** Days or times, of which the UTC day counts. By default, the 30 days that end today. */
export interface DayRange {
  from?: string;
  to?: string;
}

@Injectable()
export class Metrics {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly rescorer: Rescorer,
    private readonly findings: FindingList,
    private readonly triage: TriageList,
  ) {}

  async summary(filter: MetricsFilter = {}): Promise<MetricsSummary> {
    return (await this.read(filter)).summary;
  }

  async dashboard(filter: MetricsFilter = {}): Promise<Dashboard> {
    const [{ summary, tallies, today }, { findings }, triage] = await Promise.all([
      this.read(filter),
      this.findings.page({ ...filter, limit: TOP_RISKS }),
      this.triage.stats(),
    ]);
    return {
      timestamp: summary.timestamp,
      kpis: summary.metrics,
      distribution: summary.distribution,
      topRisks: findings,
      severityTrends: burndownOf(tallies, dayAfter(today, 1 - USUAL_DAYS), USUAL_DAYS).map(
        ({ date, openBySeverity }) => ({ date, ...openBySeverity }),
      ),
      sla: {
        ...slaFiguresOf(tallies, today),
        byBand: BANDS.map((band) => ({
          band,
          ...slaFiguresOf(
            tallies.where((tally) => tally.band === band),
            today,
          ),
        })),
      },
      triage,
    };
  }

  async burndown(query: MetricsFilter & DayRange = {}): Promise<Burndown> {
    const today = this.clock.today();
    const [to = today] = [query.to?.slice(0, 10) ?? today, today].sort();
    const from = query.from?.slice(0, 10) ?? dayAfter(to, 1 - USUAL_DAYS);
    if (from > to) throw invalid('from', `from must not be after ${to}.`);
    const total = daysBetween(from, to) + 1;
    if (total > LONGEST_BURNDOWN_DAYS)
      throw invalid('from', `from must be within ${LONGEST_BURNDOWN_DAYS} days of ${to}.`);
    await this.rescorer.catchUpBriefly();
    const tallies = await this.database.snapshot((sql) => Tallies.read(sql, query, from));
    return { from, to, total, days: burndownOf(tallies, from, total) };
  }

  private async read(
    filter: MetricsFilter,
  ): Promise<{ summary: MetricsSummary; tallies: Tallies; today: Day }> {
    await this.rescorer.catchUpBriefly();
    const today = this.clock.today();
    const { tallies, queued } = await this.database.snapshot(async (sql) => ({
      tallies: await Tallies.read(sql, filter, dayAfter(today, 1 - USUAL_DAYS)),
      // A CVE that is only in the queue belongs to no asset, so any filter leaves it out.
      ...(await queryOne<{ queued: number }>(
        sql,
        `SELECT count(*) AS queued FROM triage_item WHERE $1 AND findings = 0 AND state NOT IN ('resolved', 'dismissed')`,
        [isUnfiltered(filter)],
      )),
    }));
    const timestamp = this.clock.now().toISOString();
    return {
      summary: { timestamp, metrics: kpisOf(tallies, today, queued), distribution: distributionOf(tallies) },
      tallies,
      today,
    };
  }
}
