import { ApiPropertyOptional, IntersectionType } from '@nestjs/swagger';
import {
  CONFIDENCES,
  type Detection,
  DETECTION_METHODS,
  DISTRO_RATINGS,
  FIX_STATES,
  FLAW_CATEGORIES,
} from '@trisage/cve-model';
import {
  DECISION_SOURCES,
  type DecisionView,
  FINDING_STATES,
  type FindingState,
  type FindingView,
  FIX_SOURCES,
  type FixSource,
  type Justification,
  JUSTIFICATIONS,
  type OverrideView,
  type ScannerId,
  SEVERITIES,
} from '@trisage/finding-model';
import { formats } from '@trisage/scanner-parsers';
import {
  choice,
  cveId,
  Field,
  flag,
  Input,
  instant,
  nameText,
  NullableField,
  PageQuery,
  ScoreLayers,
  text,
} from '@trisage/server/http';
import { type Band, BANDS } from '@trisage/tris-scoring';
import type { FindingFilter, Ownership } from '../tables/finding-filter';

export class OwnershipQuery implements Ownership {
  @Input(nameText(), { description: "An asset's name, address or id." }) asset?: string;
  @Input(nameText(), { description: "The whole name of the asset's owner, or of the finding's assignee." })
  owner?: string;
  @Input(nameText(), { description: "A part of the name of the asset's owner." }) team?: string;
  @Input(nameText(), { description: "One of the asset's tags." }) tag?: string;
}

export class OpenFindingsQuery extends IntersectionType(OwnershipQuery, PageQuery) {
  @Input(choice(BANDS)) band?: Band;
  @Input(choice([...SEVERITIES, 'unknown']), { description: "The scanner's rating." })
  severity?: FindingView['severity'];
  @Input(choice<ScannerId>([...formats.map(({ id }) => id), 'sbom', 'manual']), {
    description:
      'A scanner that has shown the finding, `sbom` for matched components, or `manual` for findings entered by hand.',
  })
  scanner?: ScannerId;
  @Input(flag, { description: 'Only findings that the fix plan has a fix for; or, with 0, only the others.' })
  fixable?: boolean;
  @Input(nameText(), { description: "A part of the name of the finding's assignee." }) assignee?: string;
  @Input(flag, { description: 'Only findings with no assignee and no owner; or, with 0, only the others.' })
  unowned?: boolean;
  @Input(cveId, { description: 'Only findings that name this CVE.' }) cve?: string;
  @Input(text(200), { description: 'Words to find in the title, asset, location, rule or ids.' }) q?: string;
  @Input(flag, { description: 'Only findings with a CVE in KEV; or, with 0, only those without.' })
  kev?: boolean;
  @Input(instant('start'), {
    description: 'Only findings due before this. The present time gives the overdue.',
  })
  dueBefore?: string;
}

export class FindingsQuery extends OpenFindingsQuery implements FindingFilter {
  @Input(choice([...FINDING_STATES, 'all']), { description: 'Open by default.' }) state?:
    FindingState | 'all';
  @Input(flag, {
    description: 'Include informational findings with no CVE. Off unless state is all or severity is info.',
  })
  informational?: boolean;
}

export class Decision implements DecisionView {
  @Field({ oneOf: ['accepted', 'dismissed'] }) state!: DecisionView['state'];
  @Field('text') reason!: string;
  @NullableField({ oneOf: JUSTIFICATIONS }) justification!: Justification | null;
  @Field('time') decidedAt!: string;
  @ApiPropertyOptional({
    type: String,
    description: "Absent for a report's own decision, and for an old one.",
  })
  decidedBy?: string;
  @ApiPropertyOptional({ type: String, description: 'Absent unless decidedBy had to ask.' })
  approvedBy?: string;
  @NullableField('time') expiresAt!: string | null;
  @Field({ oneOf: DECISION_SOURCES }) source!: DecisionView['source'];
  @NullableField('integer') exceptionId!: number | null;
}

type Known = Required<Detection>;

class FindingDetection implements Known {
  @NullableField({ oneOf: FLAW_CATEGORIES }, 'The kind of flaw.') category!: Known['category'];
  @NullableField({ oneOf: DETECTION_METHODS }, 'How the scanner found it.') method!: Known['method'];
  @NullableField({ oneOf: CONFIDENCES }) confidence!: Known['confidence'];
  @NullableField({ oneOf: DISTRO_RATINGS }, "The distribution's own rating.")
  distroRating!: Known['distroRating'];
  @NullableField({ oneOf: FIX_STATES }, 'Whether its publisher has a fix.') fixState!: Known['fixState'];
  @NullableField('boolean', 'The report gives it no rating.') unrated!: Known['unrated'];
}

class FindingSuppression {
  @Field({ oneOf: ['accepted', 'dismissed'] }, 'The decision that it amounts to.')
  state!: DecisionView['state'];
  @Field('text') statement!: string;
  @Field('text', "The report's file name.") report!: string;
  @Field('boolean', 'Whoever uploaded the report could have made that decision.') isAuthorised!: boolean;
  @Field('boolean', 'Another scanner or line shows the finding unsuppressed.') isDisputed!: boolean;
}

class FindingOverride implements OverrideView {
  @NullableField({ oneOf: BANDS }) band!: Band | null;
  @NullableField('time') dueAt!: string | null;
  @Field('text') reason!: string;
  @Field('text') by!: string;
  @ApiPropertyOptional({ type: String }) approvedBy?: string;
  @Field('time') at!: string;
  @Field('integer', 'What the formula gives, as does computedBand.') computedScore!: number;
  @Field({ oneOf: BANDS }) computedBand!: Band;
}

export const FIX_SOURCE_HINT =
  "Who names the fix: the scanner, the catalog's record of the CVE, or Trisage, from the kind of flaw.";

export class Finding implements FindingView {
  @Field('integer') id!: number;
  @Field('text') asset!: string;
  @Field('integer') assetId!: number;
  @Field('text', 'A port, package, path or file; empty for the asset as a whole.') location!: string;
  @NullableField('integer', 'For a finding in a file.') line!: number | null;
  @Field('text') rule!: string;
  @Field('text') title!: string;
  @Field(['text']) cveIds!: string[];
  @NullableField('text', 'The CVE that decides the score.') worstCve!: string | null;
  @Field(['text']) aliases!: string[];
  @Field(['text']) cweIds!: string[];
  @Field({ oneOf: [...SEVERITIES, 'unknown'] }, "The scanner's rating.") severity!: FindingView['severity'];
  @Field('integer') score!: number;
  @Field({ oneOf: BANDS }) band!: Band;
  @Field(ScoreLayers) layers!: ScoreLayers;
  @Field('text', 'The deciding facts, in a few words.') headline!: string;
  @Field('text') reasoning!: string;
  @Field(FindingDetection, 'What the scanner showed on the asset.') detection!: FindingDetection;
  @NullableField(FindingOverride, "A person's band or deadline.") override!: FindingOverride | null;
  @Field('boolean') isKev!: boolean;
  @NullableField('integer') slaHours!: number | null;
  @NullableField('time') dueAt!: string | null;
  @NullableField('text', 'The rule that gives the deadline, and what it had to assume.') dueRule!:
    string | null;
  @NullableField('text') package!: string | null;
  @NullableField('text') installedVersion!: string | null;
  @NullableField('text') fixedVersion!: string | null;
  @NullableField('text', "The fixed version, or the scanner's solution.") fix!: string | null;
  @Field('boolean') fixAvailable!: boolean;
  @NullableField({ oneOf: FIX_SOURCES }, FIX_SOURCE_HINT) fixSource!: FixSource | null;
  @NullableField('text') owner!: string | null;
  @NullableField('text') assignee!: string | null;
  @NullableField('text') ticket!: string | null;
  @Field({ oneOf: FINDING_STATES }) state!: FindingState;
  @NullableField(Decision) decision!: Decision | null;
  @NullableField(
    FindingSuppression,
    'What a report says against it, whether or not that became its decision.',
  )
  suppression!: FindingSuppression | null;
  @NullableField('text', 'Why it is open although a scan no longer showed it.') keptOpenBecause!:
    string | null;
  @Field('time') firstSeen!: string;
  @Field('time') lastSeen!: string;
  @NullableField('time') fixedAt!: string | null;
  @Field(['text']) scanners!: string[];
}
