import { ApiPropertyOptional } from '@nestjs/swagger';
import { CVSS_SEVERITIES, type CvssSeverity } from '@trisage/cve-model';
import { briefOf, type CveBrief, type CveIntel, MOST_BRIEF_PRODUCTS } from '@trisage/server/catalog';
import { Field, NullableField } from '@trisage/server/http';
import { type Band, BANDS, score } from '@trisage/tris-scoring';

export class Coverage {
  @Field('text') title!: string;
  @Field('text') url!: string;
  @Field('day') published!: string;
}

class ExploitedReport {
  @Field('text', 'Such as ENISA.') source!: string;
  @Field('day') date_added!: string;
}

export class Cve {
  @Field('text') id!: string;
  @Field({ oneOf: ['published', 'rejected'] }, 'A rejected CVE scores 0, unless it is reported as exploited.')
  status!: string;
  @Field('integer', 'From 0 to 100, with no asset context.') tris_baseline!: number;
  @Field({ oneOf: BANDS }) tris_band!: Band;
  @Field('text') summary!: string;
  @Field(['text'], `At most ${MOST_BRIEF_PRODUCTS}, the flawed product first.`) products!: string[];
  @Field('integer') products_total!: number;
  @NullableField({ oneOf: CVSS_SEVERITIES }) severity!: CvssSeverity | null;
  @NullableField('number') cvss_score!: number | null;
  @NullableField('text') cvss_vector!: string | null;
  @Field(['text']) cwe_ids!: string[];
  @NullableField('number') epss_score!: number | null;
  @NullableField('number') epss_percentile!: number | null;
  @Field({ oneOf: [0, 1] }) is_kev!: number;
  @NullableField('day') kev_date_added!: string | null;
  @ApiPropertyOptional({
    type: [ExploitedReport],
    description: 'Only when a source besides CISA reports it as exploited.',
  })
  exploited_reports?: ExploitedReport[];
  @Field({ oneOf: [0, 1] }, '1 when a source that we read lists a public exploit.') has_public_poc!: number;
  @ApiPropertyOptional({ type: Coverage, description: 'Only when the operator has set it.' })
  coverage?: Coverage;
}

export function toCve(intel: CveIntel): Cve {
  return briefToCve(briefOf(intel));
}

export function briefToCve(brief: CveBrief): Cve {
  const { kev, epss, signals, coverage } = brief;
  const baseline = score(signals);
  const reports = signals.exploitedReports?.map(({ source, dateAdded }) => ({
    source,
    date_added: dateAdded,
  }));
  return {
    id: brief.id,
    status: brief.status,
    tris_baseline: baseline.score,
    tris_band: baseline.band,
    summary: brief.summary,
    products: brief.products,
    products_total: brief.productCount,
    severity: brief.severity,
    cvss_score: brief.cvss?.score ?? null,
    cvss_vector: brief.cvss?.vector ?? null,
    cwe_ids: brief.cweIds,
    epss_score: epss?.score ?? null,
    epss_percentile: epss?.percentile ?? null,
    is_kev: kev ? 1 : 0,
    kev_date_added: kev?.dateAdded ?? null,
    ...(reports && { exploited_reports: reports }),
    has_public_poc: brief.hasExploit ? 1 : 0,
    ...(coverage && { coverage }),
  };
}
