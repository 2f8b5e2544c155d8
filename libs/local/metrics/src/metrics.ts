import { Injectable } from '@nestjs/common';
import { type Day, daysBetween } from '@trisage/cve-model';
import { Estate, isUnfiltered, type MetricsFilter, type Tallies } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { TriageList } from '@trisage/local/triage';
import { Clock, invalid } from '@trisage/server/platform';
import { BANDS } from '@trisage/tris-scoring';
import { burndownOf, dayAfter, kpisOf, slaFiguresOf, USUAL_DAYS } from './figures';
import type { Burndown, Dashboard, MetricsSummary } from './metrics.dto';

const LONGEST_BURNDOWN_DAYS = 731;
const TOP_RISKS = 10;

/** Days or times, of which the UTC day counts. By default, the 30 days that end today. */
interface DayRange {
  from?: string;
  to?: string;
}

@Injectable()
export class Metrics {
  constructor(
    private readonly estate: Estate,
    private readonly clock: Clock,
    private readonly triage: TriageList,
  ) {}

  async summary(caller: Caller, filter: MetricsFilter): Promise<MetricsSummary> {
    return (await this.read(caller, filter)).summary;
  }

  async dashboard(caller: Caller, filter: MetricsFilter): Promise<Dashboard> {
    const [{ summary, tallies, today }, { findings }, triage] = await Promise.all([
      this.read(caller, filter),
      this.estate.read(caller.scope).findings.page({ ...filter, limit: TOP_RISKS }),
      this.triage.stats(caller),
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

  async burndown(caller: Caller, query: MetricsFilter & DayRange): Promise<Burndown> {
    const today = this.clock.today();
    const [to = today] = [query.to?.slice(0, 10) ?? today, today].sort();
    const from = query.from?.slice(0, 10) ?? dayAfter(to, 1 - USUAL_DAYS);
    if (from > to) throw invalid('from', `from must not be after ${to}.`);
    const total = daysBetween(from, to) + 1;
    if (total > LONGEST_BURNDOWN_DAYS)
      throw invalid('from', `from must be within ${LONGEST_BURNDOWN_DAYS} days of ${to}.`);
    const tallies = await this.estate.read(caller.scope).metrics.tallies(query, from);
    return { from, to, total, days: burndownOf(tallies, from, total) };
  }

  private async read(
    caller: Caller,
    filter: MetricsFilter,
  ): Promise<{ summary: MetricsSummary; tallies: Tallies; today: Day }> {
    const today = this.clock.today();
    const tallies = await this.estate
      .read(caller.scope)
      .metrics.tallies(filter, dayAfter(today, 1 - USUAL_DAYS));
    // A CVE that is only in the queue belongs to no asset, so any filter leaves it out.
    const queued = isUnfiltered(filter) ? await this.triage.countWithoutFindings(caller) : 0;
    const timestamp = this.clock.now().toISOString();
    return {
      summary: { timestamp, metrics: kpisOf(tallies, today, queued), distribution: tallies.openByBand() },
      tallies,
      today,
    };
  }
}
