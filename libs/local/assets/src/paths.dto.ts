import { GRANTS, REQUIREMENTS } from '@trisage/chain-facts';
import { Field, NullableField } from '@trisage/server/http';

const DERIVED = 'Always true: this follows from the facts of the CVEs. Nothing was executed.';

export class Step {
  @Field('integer') findingId!: number;
  @Field('text') cveId!: string;
  @Field('text') title!: string;
  @Field('text') location!: string;
  @NullableField({ oneOf: REQUIREMENTS }) requires!: string | null;
  @Field([{ oneOf: GRANTS }]) grants!: string[];
}

class AttackPath {
  @Field('boolean', DERIVED) derived!: true;
  @Field(Step) entry!: Step;
  @Field(Step) escalation!: Step;
  @Field('text') reason!: string;
}

class PathBreaker {
  @Field('text') action!: string;
  @Field(['integer']) findingIds!: number[];
  @Field(['text']) cveIds!: string[];
  @Field('integer') pathsBroken!: number;
}

export class AssetPathsView {
  @Field('integer') assetId!: number;
  @Field('text') asset!: string;
  @Field('boolean', DERIVED) derived!: true;
  @Field('integer', 'All paths, however many are listed.') total!: number;
  @Field([AttackPath], 'The most dangerous first.') paths!: AttackPath[];
  @NullableField(PathBreaker, 'The one fix that breaks the most paths.') bestFix!: PathBreaker | null;
  @Field('integer', 'Open CVEs of which too little is known to place them. No paths does not mean safe.')
  unassessedCves!: number;
}
