import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags, IntersectionType } from '@nestjs/swagger';
import { FINDING_STATES } from '@trisage/finding-model';
import {
  CHANGE_TYPES,
  type ChangeSummary,
  type ChangeType,
  type ChangeView,
  Estate,
  type ExploitedProduct,
  OwnershipQuery,
  USUAL_DAYS_BACK,
} from '@trisage/local/estate';
import { type Caller, CurrentCaller } from '@trisage/local/identity';
import { choice, Describe, Field, Input, instant, NullableField, PageQuery } from '@trisage/server/http';
import { type Band, BANDS } from '@trisage/tris-scoring';

class ChangesQuery extends IntersectionType(OwnershipQuery, PageQuery) {
  @Input(instant('start'), { description: `A day or a time; ${USUAL_DAYS_BACK} days ago by default.` })
  since?: string;
  @Input(choice(CHANGE_TYPES)) type?: ChangeType;
}

class Change implements ChangeView {
  @Field({ oneOf: CHANGE_TYPES }) type!: ChangeType;
  @Field('time', 'When Trisage learned of it.') at!: string;
  @Field('text') reason!: string;
  @NullableField('integer', 'The import that brought it.') importId!: number | null;
  @Field('integer') findingId!: number;
  @Field('text') asset!: string;
  @Field('text') location!: string;
  @Field('text') title!: string;
  @Field(['text']) cveIds!: string[];
  @Field('integer', "The finding's present score, as are band and state.") score!: number;
  @Field({ oneOf: BANDS }) band!: Band;
  @Field({ oneOf: FINDING_STATES }) state!: string;
}

class PossibleExposure implements ExploitedProduct {
  @Field('text') cveId!: string;
  @Field('time', 'When Trisage last learned of such an asset.') at!: string;
  @Field('text') reason!: string;
  @Field('integer') assetCount!: number;
  @Field(['text'], 'The first twenty by name.') assets!: string[];
}

class ChangePage implements ChangeSummary {
  @Field('time') since!: string;
  @Field('integer') total!: number;
  @Field('countMap', 'By type.') counts!: ChangeSummary['counts'];
  @Field([Change], 'Latest first.') changes!: Change[];
  @Field(
    [PossibleExposure],
    'Exploited CVEs whose products run on assets that have no finding of them. Only on the first page, and with no `type`.',
  )
  possiblyAffected!: PossibleExposure[];
}

@ApiTags('Findings')
@Controller('api/changes')
export class ChangesController {
  constructor(private readonly estate: Estate) {}

  @Get()
  @Describe('Tells what happened on the assets since a date, and why', ChangePage, {
    400: 'A filter is malformed.',
  })
  async list(@CurrentCaller() caller: Caller, @Query() query: ChangesQuery): Promise<ChangePage> {
    const { changes, possiblyAffected } = this.estate.read(caller.scope);
    const page = await changes.page(query);
    const isShown = !query.offset && !query.type;
    return {
      ...page,
      possiblyAffected: isShown ? await possiblyAffected.exploited({ ...query, since: page.since }) : [],
    };
  }
}
