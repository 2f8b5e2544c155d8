import { LOGGED_CHANGES } from '@trisage/finding-model';
import { Finding, type FindingDetailView, type KnownNames } from '@trisage/local/estate';
import { Field, NullableField } from '@trisage/server/http';

export class FindingPage {
  @Field('integer') total!: number;
  @Field([Finding]) findings!: Finding[];
}

export class Names implements KnownNames {
  @Field(['text'], "The assets' owners.") owners!: string[];
  @Field(['text'], 'The users, and others to whom findings were given.') assignees!: string[];
  @Field(['text']) tags!: string[];
}

class ScannerReport {
  @Field('text') rule!: string;
  @Field('text') title!: string;
  @NullableField('text', 'Where the package lies, or its lock file.') path!: string | null;
  @NullableField('text') description!: string | null;
  @NullableField('text') evidence!: string | null;
}

class HistoryEntry {
  @Field({ oneOf: LOGGED_CHANGES }) type!: string;
  @Field('time') at!: string;
  @Field('text') reason!: string;
}

class MissedDeadline {
  @Field('time') dueAt!: string;
  @Field('text') rule!: string;
}

class ManualDetail {
  @Field('text') enteredBy!: string;
  @NullableField('text') solution!: string | null;
  @NullableField('number') cvssScore!: number | null;
  @NullableField('text') cvssVector!: string | null;
}

export class FindingDetail extends Finding implements FindingDetailView {
  @Field([ScannerReport], 'What each scanner last said.') reports!: ScannerReport[];
  @NullableField(ManualDetail, 'For a finding that was entered by hand.') manual!: ManualDetail | null;
  @Field(['integer'], 'The CSV mappings whose files have shown it.') mappingIds!: number[];
  @Field([MissedDeadline], 'Deadlines that passed while it was open, under the policy of the time.')
  breaches!: MissedDeadline[];
  @Field([HistoryEntry], 'Oldest first.') history!: HistoryEntry[];
}

export class UpdatedFinding extends FindingDetail {
  @NullableField('integer', 'The request that was made, if the change waits for approval.') requestId!:
    number | null;
}
