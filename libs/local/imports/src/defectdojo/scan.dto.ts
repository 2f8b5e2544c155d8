import { Field, flag, Input, integer, text } from '@trisage/server/http';

const name = text(255);

/** DefectDojo's other fields, such as `auto_create_context` and `tags`, are accepted and not used. */
export class ScanFields {
  @Input(name, { required: true, description: "DefectDojo's name for the format, such as `Trivy Scan`." })
  scan_type!: string;
  @Input(name, { description: 'Also names the asset of a report that names none.' }) product_name?: string;
  @Input(name) engagement_name?: string;
  @Input(integer(1), { description: "In place of the product's and the engagement's names." })
  engagement?: number;
  @Input(integer(1), { description: 'For a reimport, in place of all that names the test.' }) test?: number;
  @Input(name) test_title?: string;
  @Input(name) service?: string;
  @Input(flag, { description: 'Off for an import and on for a reimport, unless it is given.' })
  close_old_findings?: boolean;
}

export class StatusCounts {
  @Field('integer', 'Open.') active = 0;
  @Field('integer', 'Trisage has no such state.') verified = 0;
  @Field('integer', 'Duplicates are one finding in Trisage.') duplicate = 0;
  @Field('integer', 'Dismissed.') false_p = 0;
  @Field('integer', 'Trisage has no such state.') out_of_scope = 0;
  @Field('integer', 'Fixed.') is_mitigated = 0;
  @Field('integer') risk_accepted = 0;
  @Field('integer') total = 0;
}

export class SeverityCounts {
  @Field(StatusCounts) critical = new StatusCounts();
  @Field(StatusCounts) high = new StatusCounts();
  @Field(StatusCounts) medium = new StatusCounts();
  @Field(StatusCounts) low = new StatusCounts();
  @Field(StatusCounts) info = new StatusCounts();
  @Field(StatusCounts, 'The scanner gave no rating.') unknown = new StatusCounts();
  @Field(StatusCounts) total = new StatusCounts();
}

class Statistics {
  @Field(SeverityCounts, "This scanner's findings on the report's assets.") after!: SeverityCounts;
}

export class ScanImported {
  @Field('integer', 'Send it as `test` to reimport.') test!: number;
  @Field('integer') test_id!: number;
  @Field('integer', 'As it was sent, or else made from the names.') engagement_id!: number;
  @Field('integer', 'Made from the name.') product_id!: number;
  @Field('text') scan_type!: string;
  @Field('boolean') close_old_findings!: boolean;
  @Field(Statistics) statistics!: Statistics;
  @Field('integer') importId!: number;
  @Field(['text']) warnings!: string[];
}
