import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { addDays } from '@trisage/cve-model';
import { RequiresReadKey } from '@trisage/intel/access';
import { ChangeLog } from '@trisage/server/catalog';
import { CVE_REFUSALS, CveParams, Describe } from '@trisage/server/http';
import { Clock } from '@trisage/server/platform';
import { DEFAULT_DAYS, History, HistoryQuery, toHistoryEntry } from './history.dto';

@ApiTags('CVEs')
@Controller('v1/cve')
export class HistoryController {
  constructor(
    private readonly changes: ChangeLog,
    private readonly clock: Clock,
  ) {}

  @Get(':id/history')
  @RequiresReadKey({ feature: 'score_history' })
  @Describe("Shows how a CVE's score has changed", History, CVE_REFUSALS)
  async history(
    @Param() { id }: CveParams,
    @Query() { days = DEFAULT_DAYS }: HistoryQuery,
  ): Promise<History> {
    const scores = await this.changes.historyOf(id, addDays(this.clock.today(), 1 - days));
    return { cve_id: id, days, history: scores.map(toHistoryEntry) };
  }
}
