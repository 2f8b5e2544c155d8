import {
  type CatalogCounts,
  SYNC_ORDER,
  type FeedStatus,
  type Freshness,
  JOB_STATES,
  type JobStatus,
} from '@trisage/server/catalog';
import { BandCounts, Field, NullableField } from '@trisage/server/http';

class IntelFreshness implements Freshness {
  @NullableField('day', 'The day that scores are computed for.') asOf!: string | null;
  @Field('boolean', 'KEV or EPSS is missing, or over a week old.') stale!: boolean;
  @Field('boolean') empty!: boolean;
  @NullableField('day') kevDate!: string | null;
  @NullableField('day') epssDate!: string | null;
  @NullableField('text') warning!: string | null;
}

export class Stats implements Omit<CatalogCounts, 'enriched'> {
  @Field('integer', 'Rejected ones included.') cves!: number;
  @Field('integer', 'CVEs with EPSS, a KEV entry or a public exploit.') enrichments!: number;
  @Field('integer', 'Cached remediation guides.') remediations!: number;
  @Field('integer') rejected!: number;
  @Field('integer') kev!: number;
  @Field('integer') withEpss!: number;
  @Field('integer') withExploit!: number;
  @Field(BandCounts, 'Rejected CVEs left out.') bands!: BandCounts;
  @Field(IntelFreshness) intel!: IntelFreshness;
}

class SyncJob implements JobStatus {
  @Field({ oneOf: JOB_STATES }) status!: JobStatus['status'];
  @NullableField('time') startedAt!: string | null;
  @NullableField('time') finishedAt!: string | null;
  @NullableField('time', 'Null when it is not scheduled.') nextRunAt!: string | null;
  @NullableField('text') progress!: string | null;
  @NullableField('integer', 'CVEs that it added or changed.') changed!: number | null;
  @NullableField('text') error!: string | null;
}

class SyncJobs {
  @Field(SyncJob, 'KEV and the latest records.') fresh!: SyncJob;
  @Field(SyncJob, 'Every feed.') daily!: SyncJob;
  @Field(SyncJob, 'Single records, where the catalog has gaps.') deepEnrichment!: SyncJob;
  @Field(SyncJob, '`trisage sync --from`.') files!: SyncJob;
}

class Feed implements FeedStatus {
  @Field({ oneOf: SYNC_ORDER }) feed!: FeedStatus['feed'];
  @Field('text') name!: string;
  @NullableField('time') attemptedAt!: string | null;
  @NullableField('time') succeededAt!: string | null;
  @NullableField('text', 'Why the last attempt failed. The data from before it is kept.') error!:
    string | null;
  @NullableField('day') dataDate!: string | null;
  @NullableField('integer') entries!: number | null;
  @NullableField('text') modelVersion!: string | null;
}

export class SyncState {
  @Field('boolean') running!: boolean;
  @Field(SyncJobs) jobs!: SyncJobs;
  @Field([Feed]) feeds!: Feed[];
  @Field(IntelFreshness) intel!: IntelFreshness;
}

export class SyncStarted {
  @Field('boolean') started!: boolean;
}
