import { Controller, Get, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller, Gate, RequiresReadKey } from '@trisage/intel/access';
import { toCve } from '@trisage/intel/lookup';
import { CvePages } from '@trisage/server/catalog';
import { Describe } from '@trisage/server/http';
import type { FastifyRequest } from 'fastify';
import { readCursor, toCursor } from './cursor';
import { CveList, CveListQuery } from './list.dto';

@ApiTags('CVEs')
@Controller('v1/cve')
export class ListController {
  constructor(
    private readonly pages: CvePages,
    private readonly gate: Gate,
  ) {}

  @Get()
  @RequiresReadKey({ records: true })
  @Describe('Lists CVEs, a page at a time', CveList, {
    400: 'A filter, the limit or the cursor is malformed.',
  })
  async list(
    @Query() { kev, min_epss, since, cursor }: CveListQuery,
    @CurrentCaller() caller: Caller,
    @Req() request: FastifyRequest,
  ): Promise<CveList> {
    const filters = { kevOnly: kev, minEpss: min_epss, since };
    const after = cursor ? readCursor(cursor, filters) : null;
    if (since) this.gate.requireReachBack(caller, since);
    const { cves, next } = await this.pages.page(filters, caller.records ?? caller.limits.pageSize, after);
    this.gate.countRecords(request, cves.length);
    return { count: cves.length, next_cursor: next && toCursor(next, filters), results: cves.map(toCve) };
  }
}
