import { Finding, type MetricsFilter, OwnershipQuery, SeverityCounts } from '@trisage/local/estate';
import { TriageStats } from '@trisage/local/triage';
import { BandCounts, choice, Field, Input, instant, nameText, NullableField } from '@trisage/server/http';
import { type Band, BANDS } from '@trisage/tris-scoring';

export class MetricsQuery extends OwnershipQuery implements MetricsFilter {
  @Input(choice(BANDS)) band?: Band;
}

export class BurndownQuery extends MetricsQuery {
  @Input(instant('start'), { description: 'The first day. By default there are 30.' }) from?: string;
  @Input(instant('end'), { description: 'The last day; today by default, and at the latest.' }) to?: string;
}

export class HeatmapQuery {
  @Input(nameText(), { description: "The asset's owner." }) owner?: string;
  @Input(nameText(), { description: "A part of the name of the asset's owner." }) team?: string;
  @Input(nameText()) tag?: string;
}

export class Kpis {
  @Field(
    'integer',
    'Distinct CVEs that open findings name, or that wait in the triage queue with no finding.',
  )
  totalCVEs!: number;
  @Field('integer') openFindings!: number;
  @Field('integer', "Open findings by the scanner's rating, as are the next four.") criticalCount!: number;
  @Field('integer') highCount!: number;
  @Field('integer') mediumCount!: number;
  @Field('integer') lowCount!: number;
  @Field('integer', 'Only those that name a CVE.') infoCount!: number;
  @Field('integer', 'Open, with a CVE in KEV.') kevFindings!: number;
  @Field('integer') overdueFindings!: number;
  @Field('integer') fixedFindings!: number;
  @Field('integer') acceptedFindings!: number;
  @NullableField('number', 'Deadlines met, over those met or missed.') slaComplianceRate!: number | null;
  @NullableField('number', 'Fixes a day over the last 30 days.') burndownVelocity!: number | null;
  @NullableField('number', 'Mean days from found to fixed.') avgTimeToRemediate!: number | null;
}

export class MetricsSummary {
  @Field('time') timestamp!: string;
  @Field(Kpis) metrics!: Kpis;
  @Field(BandCounts, 'Open findings by band.') distribution!: BandCounts;
}

export class SlaFigures {
  @Field('integer') open!: number;
  @Field('integer') overdue!: number;
  @Field('integer', 'Open, and due today or in the next 7 days.') dueSoon!: number;
  @Field('integer', 'Findings that were fixed by their deadline.') met!: number;
  @Field('integer', 'Recorded breaches, and fixes that came late.') missed!: number;
  @NullableField('number') complianceRate!: number | null;
  @NullableField('number', 'In days.') avgTimeToRemediate!: number | null;
}

class BandSla extends SlaFigures {
  @Field({ oneOf: BANDS }, "The findings' present band.") band!: Band;
}

class SlaMetrics extends SlaFigures {
  @Field([BandSla]) byBand!: BandSla[];
}

class SeverityDay extends SeverityCounts {
  @Field('day') date!: string;
}

export class Dashboard {
  @Field('time') timestamp!: string;
  @Field(Kpis) kpis!: Kpis;
  @Field(BandCounts, 'Open findings by band.') distribution!: BandCounts;
  @Field([Finding], 'The ten highest open findings.') topRisks!: Finding[];
  @Field([SeverityDay], 'Open findings at the end of each of the last 30 days.')
  severityTrends!: SeverityDay[];
  @Field(SlaMetrics) sla!: SlaMetrics;
  @Field(TriageStats, 'The whole queue, whatever the filters.') triage!: TriageStats;
}

export class BurndownDay extends SeverityDay {
  @Field('integer', 'Findings found so far: the sum of the five ratings.') total!: number;
  @Field('integer', 'Fixes so far.') resolved!: number;
  @Field('integer') reopened!: number;
  @Field('integer') retired!: number;
  @Field('integer') accepted!: number;
  @Field('integer', 'total and reopened, less resolved, retired and accepted.') open!: number;
  @Field(SeverityCounts) openBySeverity!: SeverityCounts;
}

export class Burndown {
  @Field('day') from!: string;
  @Field('day') to!: string;
  @Field('integer') total!: number;
  @Field([BurndownDay], 'Oldest first, each at its end in UTC.') days!: BurndownDay[];
}

export class AssetHeat {
  @Field('integer') id!: number;
  @Field('text') name!: string;
  @NullableField('text') owner!: string | null;
  @NullableField('integer') riskScore!: number | null;
  @NullableField({ oneOf: BANDS }) band!: Band | null;
  @NullableField('time') lastScanAt!: string | null;
  @Field('integer', 'The counts are of these.') openFindings!: number;
  @Field(BandCounts) bands!: BandCounts;
  @Field('integer', "By the scanner's rating.") criticalCount!: number;
  @Field('integer') highCount!: number;
  @Field('integer') kevFindings!: number;
  @Field('integer') overdueFindings!: number;
  @Field(['text'], 'The fixes that remove the most risk from it.') recommendedActions!: string[];
}

export class AssetHeatmap {
  @Field('integer') total!: number;
  @Field([AssetHeat], 'Riskiest first.') assets!: AssetHeat[];
}
