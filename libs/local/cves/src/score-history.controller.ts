import { Controller, Get, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { addDays } from '@trisage/cve-model';
import { ChangeLog } from '@trisage/server/catalog';
import { CVE_REFUSALS, CveParams, Describe, Field, NullableField } from '@trisage/server/http';
import { Clock } from '@trisage/server/platform';
import { type Band, BANDS } from '@trisage/tris-scoring';

const DAYS = 365;

class ScoreDay {
  @Field('day') day!: string;
  @Field('integer', 'The baseline TRIS score.') score!: number;
  @Field({ oneOf: BANDS }) band!: Band;
  @NullableField('number') epss!: number | null;
  @Field('boolean') isKev!: boolean;
  @Field('text') trisVersion!: string;
  @Field('boolean', 'This is the first entry by a new formula, which moves scores with no new threat.')
  trisVersionChanged!: boolean;
}

class ScoreHistory {
  @Field('integer') total!: number;
  @Field([ScoreDay], 'How it ended each day on which it changed, oldest first.') days!: ScoreDay[];
}

@ApiTags('CVEs')
@Controller('api/cves')
export class ScoreHistoryController {
  constructor(
    private readonly changes: ChangeLog,
    private readonly clock: Clock,
  ) {}

  @Get(':id/history')
  @Describe(`Shows how a CVE's score has changed in the last ${DAYS} days`, ScoreHistory, CVE_REFUSALS)
  async history(@Param() { id }: CveParams): Promise<ScoreHistory> {
    const days = await this.changes.historyOf(id, addDays(this.clock.today(), 1 - DAYS));
    return { total: days.length, days };
  }
}
