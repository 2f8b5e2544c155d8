import { MOST_LISTED } from '@trisage/local/estate';
import { Field, Input, type InputType, instant, nameText, NullableField } from '@trisage/server/http';
import { type CheckResult, CHECKS, type Verdict, VERDICTS } from './checks';
import { frameworkNamed, FRAMEWORKS } from './frameworks';

const FRAMEWORK_IDS = FRAMEWORKS.map(({ id }) => id);

export const frameworkId: InputType<string> = {
  schema: { type: 'string', enum: FRAMEWORK_IDS },
  expected: `one of ${FRAMEWORK_IDS.join(', ')}`,
  read: (value) => (typeof value === 'string' ? frameworkNamed(value)?.id : undefined),
};

export class FrameworkParams {
  @Input(frameworkId, { required: true }) framework!: string;
}

export class ComplianceQuery {
  @Input(nameText(), { description: 'Only the assets that have this tag now.' }) tag?: string;
  @Input(instant('start'), { description: '92 days before the end by default.' }) from?: string;
  @Input(instant('end'), { description: 'Now by default, and at the latest.' }) to?: string;
}

class Check implements CheckResult {
  @Field({ oneOf: Object.keys(CHECKS) }) check!: string;
  @Field({ oneOf: VERDICTS }) status!: Verdict;
  @Field('integer') passed!: number;
  @Field('integer') failed!: number;
  @Field('text') detail!: string;
}

export class ControlEvidence {
  @Field('text') id!: string;
  @Field('text') title!: string;
  @Field({ oneOf: VERDICTS }) status!: Verdict;
  @Field([Check]) evidence!: Check[];
}

class VerdictCounts {
  @Field('integer') met!: number;
  @Field('integer') notMet!: number;
  @Field('integer') noData!: number;
}

class UnscannedAsset {
  @Field('integer') id!: number;
  @Field('text') name!: string;
  @NullableField('time') lastScanAt!: string | null;
}

class UnscannedAssets {
  @Field('integer') total!: number;
  @Field([UnscannedAsset], `The first ${MOST_LISTED}.`) assets!: UnscannedAsset[];
}

class AuthenticatedCoverage {
  @Field('integer', 'Hosts that were scanned in the period.') hosts!: number;
  @Field('integer') authenticated!: number;
  @NullableField('number') rate!: number | null;
}

export class ExceptionThen {
  @Field('integer') findingId!: number;
  @Field('text') asset!: string;
  @Field('text') title!: string;
  @Field(['text']) cveIds!: string[];
  @Field({ oneOf: ['accepted', 'dismissed'] }) state!: string;
  @Field('text') reason!: string;
  @Field('time') decidedAt!: string;
  @NullableField('time', 'Known only while the decision still stands.') expiresAt!: string | null;
}

class Exceptions {
  @Field('integer') total!: number;
  @Field([ExceptionThen], `The ${MOST_LISTED} highest.`) findings!: ExceptionThen[];
}

export class Assessment {
  @Field({ oneOf: FRAMEWORK_IDS }) framework!: string;
  @Field('text') name!: string;
  @Field('text') notice!: string;
  @Field('time') from!: string;
  @Field('time') to!: string;
  @NullableField('text') tag!: string | null;
  @Field('integer', 'In scope at the end of the period.') totalAssets!: number;
  @Field(VerdictCounts, 'Of the controls.') summary!: VerdictCounts;
  @Field([ControlEvidence]) controls!: ControlEvidence[];
  @Field(UnscannedAssets, 'Those that no scan reached in the period.') unscannedAssets!: UnscannedAssets;
  @Field(AuthenticatedCoverage) authenticatedCoverage!: AuthenticatedCoverage;
  @Field(Exceptions, 'Acceptances and dismissals in force at the end of the period.') exceptions!: Exceptions;
}

class FrameworkEntry {
  @Field({ oneOf: FRAMEWORK_IDS }) id!: string;
  @Field('text') name!: string;
  @Field(['text']) controls!: string[];
}

export class FrameworkList {
  @Field('integer') total!: number;
  @Field([FrameworkEntry]) frameworks!: FrameworkEntry[];
}
