import { ApiPropertyOptional } from '@nestjs/swagger';
import {
  decisionViewOf,
  DEFAULT_ACCEPTANCE_DAYS,
  type Justification,
  JUSTIFICATIONS,
  type OpenVexStatement,
  type RuleException,
  type UnmatchedStatement,
} from '@trisage/finding-model';
import { Decision, OwnershipQuery, Updated } from '@trisage/local/estate';
import { choice, Field, flag, Input, instant, integer, listOf, nameText, text } from '@trisage/server/http';
import { type Band, BANDS } from '@trisage/tris-scoring';
import type { FindingUpdate } from './decisions';
import type { SkippedFinding } from './obstacles';
import type { OpenVexDocument, VexOutcome } from './vex';

class HandlingBody implements FindingUpdate {
  @Input(nameText(300), { clearable: true, description: "Null leaves it with the asset's owner." })
  assignee?: string | null;
  @Input(text(), { clearable: true }) ticket?: string | null;
  @Input(choice(['accepted', 'dismissed', 'open']), {
    description: 'Accept the risk, dismiss a false positive, or withdraw either.',
  })
  state?: FindingUpdate['state'];
  @Input(choice(BANDS), { clearable: true, description: 'Overrides the computed band. Null withdraws that.' })
  band?: Band | null;
  @Input(instant('end'), {
    clearable: true,
    description: 'Overrides the computed deadline. Null withdraws that.',
  })
  dueAt?: string | null;
  @Input(text(2_000), { description: 'Needed to accept, dismiss or override.' }) reason?: string;
  @Input(instant('end'), {
    description: `A day holds through its end, in UTC. By default an acceptance lasts ${DEFAULT_ACCEPTANCE_DAYS} days, and a dismissal does not expire. Without state, it moves the end of an acceptance.`,
  })
  expiresAt?: string;
  @Input(choice(JUSTIFICATIONS), { description: "A dismissal's reason in OpenVEX's terms." })
  justification?: Justification;
}

export class FindingsUpdateBody extends HandlingBody {
  @Input(listOf(integer(1), 1_000, 1), { required: true }) ids!: number[];
  @Input(flag, {
    description: 'Skips the findings whose state does not allow the change, such as fixed ones.',
  })
  skipInapplicable?: boolean;
}

class Skipped implements SkippedFinding {
  @Field('integer') id!: number;
  @Field('text') reason!: string;
}

export class FindingsUpdated extends Updated {
  @Field([Skipped]) skipped!: Skipped[];
  @Field('integer', 'Findings that wait for approval. They do not count as updated.') requested!: number;
  @Field(['integer']) requestIds!: number[];
}

export class FindingUpdateBody extends HandlingBody {
  @Input(nameText(300), {
    description: "Covers this finding's rule on every asset with this tag, now or later.",
  })
  tag?: string;
}

export class CoveredRule {
  @Field('text') scanner!: string;
  @ApiPropertyOptional({ type: String, description: "For a CSV file's rule, its mapping." }) tool?:
    string | null;
  @Field('text') rule!: string;
}

export class Exception {
  @Field('integer') id!: number;
  @Field('text') tag!: string;
  @Field([CoveredRule]) rules!: CoveredRule[];
  @Field(Decision) decision!: Decision;
}

export function toException(exception: RuleException): Exception {
  return { ...exception, decision: decisionViewOf(exception.decision) };
}

export class ExceptionList {
  @Field('integer') total!: number;
  @Field([Exception]) exceptions!: Exception[];
}

export class VexImportQuery {
  @Input(flag, { description: 'Says what would happen, and stores nothing.' }) dryRun?: boolean;
}

class Unmatched implements UnmatchedStatement {
  @Field('integer', 'Its place in the document, from 1.') statement!: number;
  @Field('text') vulnerability!: string;
  @Field(['text']) products!: string[];
  @Field('text') reason!: string;
}

export class VexResult implements VexOutcome {
  @Field('integer') statements!: number;
  @Field('integer', 'Statements that matched a finding.') matched!: number;
  @Field('integer', 'Findings that it dismissed.') dismissed!: number;
  @Field('integer', 'Findings whose dismissal by an earlier document it withdrew.') reopened!: number;
  @Field('integer', 'Findings whose dismissal waits for approval.') requested!: number;
  @Field([Unmatched]) unmatched!: Unmatched[];
}

class VexVulnerability {
  @Field('text') name!: string;
}

class VexComponent {
  @Field('text') '@id'!: string;
}

class VexProduct extends VexComponent {
  @Field([VexComponent]) subcomponents!: VexComponent[];
}

class VexStatement implements OpenVexStatement {
  @Field(VexVulnerability) vulnerability!: VexVulnerability;
  @Field([VexProduct]) products!: VexProduct[];
  @Field({ oneOf: ['not_affected', 'affected'] }) status!: OpenVexStatement['status'];
  @Field('time') timestamp!: string;
  @ApiPropertyOptional({ type: String, enum: JUSTIFICATIONS }) justification?: Justification;
  @ApiPropertyOptional() impact_statement?: string;
  @ApiPropertyOptional() action_statement?: string;
}

export class VexDocument implements OpenVexDocument {
  @Field('text') '@context'!: string;
  @Field('text') '@id'!: string;
  @Field('text') author!: string;
  @Field('time') timestamp!: string;
  @Field('integer') version!: number;
  @Field([VexStatement]) statements!: VexStatement[];
}

export class VexExportQuery extends OwnershipQuery {
  @Input(text(300), { description: 'Who stands behind the statements.' }) author?: string;
}
