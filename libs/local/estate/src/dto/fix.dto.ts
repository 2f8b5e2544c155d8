import {
  FIX_SOURCES,
  type FixPart,
  type FixSource,
  type FixView,
  POINTS_TO_DOUBLE,
} from '@trisage/finding-model';
import { Field, NullableField } from '@trisage/server/http';
import { type Band, BANDS } from '@trisage/tris-scoring';
import { FIX_SOURCE_HINT } from './finding.dto';

class PartOfFix implements FixPart {
  @Field('text', "Packages that are updated together, or a check's title.") name!: string;
  @NullableField('text') fixedVersion!: string | null;
  @Field('integer') findings!: number;
}

export class Fix implements FixView {
  @Field('text', 'The one thing to do.') action!: string;
  @Field('text', "The package's version to go to; otherwise the action.") fix!: string;
  @NullableField('text', "The scanner's own advice, or where the version came from.") detail!: string | null;
  @Field({ oneOf: FIX_SOURCES }, FIX_SOURCE_HINT) fixSource!: FixSource;
  @Field([PartOfFix], 'What a merged fix consists of, the worst first. Otherwise empty.') parts!: PartOfFix[];
  @NullableField('text') package!: string | null;
  @NullableField('text') fixedVersion!: string | null;
  @Field('text', 'Of its worst finding, as are score and band.') title!: string;
  @Field('integer') score!: number;
  @Field({ oneOf: BANDS }) band!: Band;
  @NullableField('text', "Its worst finding's headline.") why!: string | null;
  @NullableField('text', 'That of the worst finding that has one.') worstCve!: string | null;
  @NullableField('time', "The earliest of its findings' deadlines.") dueAt!: string | null;
  @Field(
    'number',
    `The sum of its findings' risks. A score of 100 is a risk of 100, which halves with every ${POINTS_TO_DOUBLE} points less.`,
  )
  riskRemoved!: number;
  @Field('number', 'From 0 to 1, of the risk of all open findings that pass the filters.') riskShare!: number;
  @Field('integer', 'How many findings it closes.') findings!: number;
  @Field(['integer']) findingIds!: number[];
  @Field('integer') worstFindingId!: number;
  @Field(['text']) cveIds!: string[];
  @Field(['text']) assets!: string[];
  @Field(['text']) owners!: string[];
}
