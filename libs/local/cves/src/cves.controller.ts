import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type Caller, CurrentCaller } from '@trisage/local/identity';
import { CveParams, Describe } from '@trisage/server/http';
import { CveDetail } from './cve-detail.dto';
import { CveDetails } from './cve-details';
import { CveEntries } from './cve-entries';
import { CveList } from './cve-list';
import {
  BrowseQuery,
  BrowseResult,
  CvePage,
  SearchQuery,
  SearchResult,
  TopRiskQuery,
  USUAL_ROWS,
} from './cve-list.dto';
import { DetailParams } from './cve-params';
import { EntryRemoved, IngestBody } from './ingest.dto';

const RECENT_ROWS = 20;
const BAD_QUERY = { 400: 'A parameter is malformed.' };

@ApiTags('CVEs')
@Controller('api/cves')
export class CvesController {
  constructor(
    private readonly details: CveDetails,
    private readonly list: CveList,
    private readonly entries: CveEntries,
  ) {}

  @Get('search')
  @Describe('Finds CVEs, the best match first', SearchResult, BAD_QUERY)
  search(@Query() { q, limit = USUAL_ROWS }: SearchQuery): Promise<SearchResult> {
    return this.list.search(q, limit);
  }

  @Get('recent')
  @Describe(`Lists the ${RECENT_ROWS} CVEs published last`, CvePage)
  recent(): Promise<CvePage> {
    return this.list.page({ sort: 'published', limit: RECENT_ROWS });
  }

  @Get('top-risk')
  @Describe('Lists the CVEs that score highest', CvePage, BAD_QUERY)
  topRisk(@Query() { limit = USUAL_ROWS }: TopRiskQuery): Promise<CvePage> {
    return this.list.page({ sort: 'remedio', limit });
  }

  @Get('browse')
  @Describe('Pages through the catalog', BrowseResult, BAD_QUERY)
  browse(@Query() { limit = USUAL_ROWS, ...query }: BrowseQuery): Promise<BrowseResult> {
    return this.list.browse({ ...query, limit });
  }

  @Post('ingest')
  @Describe("Enters a CVE by hand, over the catalog's record if there is one", CveDetail, {
    400: 'A field is malformed.',
  })
  async ingest(@CurrentCaller() caller: Caller, @Body() body: IngestBody): Promise<CveDetail> {
    await this.entries.save(caller, body);
    return this.details.of(caller, body.id);
  }

  @Delete('ingest/:id')
  @Describe('Removes what was entered by hand', EntryRemoved, {
    400: 'The id is malformed.',
    404: 'Nothing was entered for this CVE.',
  })
  async removeEntry(@CurrentCaller() caller: Caller, @Param() { id }: CveParams): Promise<EntryRemoved> {
    await this.entries.remove(caller, id);
    return { removed: true };
  }

  @Get(':id')
  @Describe('Shows one CVE, asking NVD if the catalog lacks it', CveDetail, {
    400: 'The id is malformed.',
    404: 'There is no such CVE, or it could not be looked up.',
  })
  find(@CurrentCaller() caller: Caller, @Param() { id }: DetailParams): Promise<CveDetail> {
    return this.details.of(caller, id);
  }
}
